package io.github.delayqueue.internal.produce;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reports in a merge window wait for Redis, while every other call keeps its time limit. */
class MergeWindowOutageTest extends OwnServerCase {
  private static final Duration WINDOW = Duration.ofMillis(50);
  private static final Duration BOUND = Duration.ofSeconds(10);

  @BeforeEach
  void useDurableServer() {
    use(RedisProcess.start("--appendonly", "yes", "--appendfsync", "always"));
  }

  private static List<CompletableFuture<Boolean>> report(
      DelayQueue queue, int ids, String payload) {
    return anyIds(ids).stream().map(id -> queue.addAsync(item(id, payload))).toList();
  }

  private static void awaitAll(List<CompletableFuture<Boolean>> reports) throws Exception {
    CompletableFuture.allOf(reports.toArray(CompletableFuture<?>[]::new)).get(30, SECONDS);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void reportsAreSentInOrderWhenRedisIsBack(int shards) throws Exception {
    DelayQueue queue = open(realTime().shards(shards).mergeWindow(WINDOW).writeBatchSize(100));
    List<CompletableFuture<Boolean>> reports = new ArrayList<>();
    server().kill();
    for (int i = 0; i < 7; i++) {
      reports.addAll(report(queue, 950, "position " + i));
      Thread.sleep(500);
    }
    assertThat(reports).noneMatch(CompletableFuture::isDone);
    server().restart();

    awaitAll(reports);
    assertThat(reports).filteredOn(CompletableFuture::join).hasSize(950);
    assertThat(drain(queue)).hasSize(950).allMatch(message -> message.text().equals("position 6"));
  }

  @Test
  void otherCallsFailInTheirUsualTimeAndCostNoReport() throws Exception {
    DelayQueue queue = open(realTime().mergeWindow(WINDOW).writeBatchSize(100));
    server().kill();
    List<CompletableFuture<Boolean>> reports = report(queue, 950, "position");
    List<Callable<?>> calls =
        List.of(
            () -> queue.add(anyIds(1).get(0)),
            () -> queue.addAsync(Item.of("no report")).get(),
            () -> queue.addBatch(List.of("a", "b")),
            () -> queue.find("a"),
            () -> queue.remove("a"),
            () -> queue.flush(this::record, WINDOW),
            queue::clear);
    for (Future<?> call : calls.stream().map(this::inBackground).toList()) {
      assertThatThrownBy(() -> call.get(BOUND.toSeconds(), SECONDS))
          .hasMessageContaining("unreachable");
    }
    server().restart();

    awaitAll(reports);
    assertThat(queue.add("later")).isTrue();
    assertThat(drainIds(queue)).containsAll(anyIds(950));
  }

  @Test
  void aWriteWhoseRepliesAreLostAppliesOnce() throws Exception {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    DelayQueue queue = open(on(through(proxy, Duration.ofMillis(300))).mergeWindow(WINDOW));
    queue.add(item("loads the script", "x").after(HOUR));
    proxy.dropNextReplies(Integer.MAX_VALUE);
    CompletableFuture<Boolean> report = queue.addAsync(item("car", "position"));
    DelayQueue direct = open(realTime());
    eventually().until(() -> direct.pollBatch().size() == 1);
    eventually().until(() -> proxy.droppedReplies() > 8);
    proxy.dropNextReplies(0);

    assertThat(report.get(30, SECONDS)).isTrue();
    assertThat(direct.contains("car")).isFalse();
  }

  @Test
  void closeDoesNotWaitForTheOutageToEnd() throws Exception {
    DelayQueue queue = open(realTime().mergeWindow(WINDOW).writeBatchSize(10));
    server().kill();
    List<CompletableFuture<Boolean>> reports = report(queue, 5000, "position");
    Thread.sleep(1500);
    assertTimeout(BOUND, queue::close);
    assertThat(reports).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(libraryThreads()).isEmpty();
  }

  @Test
  @Tag("slow")
  @Timeout(200)
  void reportsOutlastAMinuteAndEndBeforeTheirReceiptsCould() throws Exception {
    RedisProcess staysDown = closing(RedisProcess.start());
    DelayQueue lost = open(on(closing(staysDown.client())).mergeWindow(WINDOW));
    DelayQueue queue = open(realTime().mergeWindow(WINDOW));
    staysDown.kill();
    server().kill();
    List<CompletableFuture<Boolean>> reports = report(queue, 20_000, "position");
    List<CompletableFuture<Boolean>> failing = report(lost, 20_000, "position");
    Thread.sleep(60_000);
    server().restart();

    awaitAll(reports);
    assertThat(queue.size()).isEqualTo(20_000);
    eventually()
        .atMost(45, SECONDS)
        .until(() -> failing.stream().allMatch(CompletableFuture::isCompletedExceptionally));
  }
}
