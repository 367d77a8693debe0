package io.github.delayqueue.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A close that cannot send the merge window's adds within its usual ten seconds. */
@Tag("slow")
class MergeWindowCloseTest extends OwnServerCase {
  /** Each script asks the clock just before it is sent, so at most ten go out in a second. */
  private synchronized Instant slowClock() {
    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    return START;
  }

  private static List<CompletableFuture<Boolean>> report(DelayQueue queue, int ids) {
    return anyIds(ids).stream().map(id -> queue.addAsync(item(id, "position"))).toList();
  }

  @Test
  void itSendsThemAllWhileRedisTakesWrites() {
    DelayQueue queue =
        open(stepped().shards(2).mergeWindow(HOUR).writeBatchSize(1).clock(this::slowClock));
    List<CompletableFuture<Boolean>> adds = report(queue, 130);
    queue.close();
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
    assertTimeout(Duration.ofSeconds(19), queue::close);
    proxy.close();
    eventually().until(() -> adds.stream().allMatch(CompletableFuture::isCompletedExceptionally));
  }
}
