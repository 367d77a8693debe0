package io.github.delayqueue.internal.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.internal.base.Uninterruptibly;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A close that cannot send the merge window's adds within its usual ten seconds. */
@Tag("slow")
class MergeWindowCloseTest extends OwnServerCase {
  private static final Duration USUAL_LIMIT = Duration.ofSeconds(10);

  /** Each script asks the clock just before it is sent, so at most ten go out in a second. */
  private synchronized Instant slowClock() {
    Uninterruptibly.await(() -> Thread.sleep(100));
    return START;
  }

  private static List<CompletableFuture<Boolean>> report(DelayQueue queue, int ids) {
    return anyIds(ids).stream().map(id -> queue.addAsync(item(id, "position"))).toList();
  }

  private static Duration timeToClose(DelayQueue queue) {
    long startNanos = System.nanoTime();
    assertTimeoutPreemptively(MINUTE, queue::close);
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  @Test
  void itSendsThemAllWhileRedisTakesWrites() {
    DelayQueue queue =
        open(stepped().shards(2).mergeWindow(HOUR).writeBatchSize(1).clock(this::slowClock));
    List<CompletableFuture<Boolean>> adds = report(queue, 130);
    assertThat(timeToClose(queue)).isGreaterThan(USUAL_LIMIT);
    assertThat(adds).allMatch(add -> add.getNow(false));
    assertThat(open(stepped().shards(2)).size()).isEqualTo(130);
  }

  @Test
  void itGivesUpOnAllShardsAtOnceWhenRedisIsSilent() {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    DelayQueue queue = open(on(through(proxy, HOUR)).shards(3).mergeWindow(HOUR).writeBatchSize(1));
    assertThat(queue.size()).isZero();
    List<CompletableFuture<Boolean>> adds = report(queue, 100);
    proxy.swallow(true);
    assertThat(timeToClose(queue)).isBetween(USUAL_LIMIT, USUAL_LIMIT.multipliedBy(2));
    proxy.close();
    eventually().until(() -> adds.stream().allMatch(CompletableFuture::isCompletedExceptionally));
  }
}
