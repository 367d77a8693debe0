package io.github.delayqueue.internal.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Worker;
import io.github.delayqueue.support.CapturedLog;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.ThreadShortage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The system cannot start a thread: calls end with an error or do without, and later ones work. */
@Timeout(60)
class ThreadShortageTest extends OwnServerCase {
  private final ThreadShortage shortage = closing(new ThreadShortage());

  private static void assertNoThread(Throwable failure) {
    assertThat(failure)
        .isInstanceOfSatisfying(
            DelayQueueException.class, e -> assertThat(e.isTransient()).isTrue())
        .hasMessageContaining("could not start a thread");
  }

  @ParameterizedTest
  @CsvSource({"io, 0", ".*, 0", "io, 10", ".*, 10"})
  void anAsyncAddFailsAndTheNextWorks(String roles, int windowMillis) {
    DelayQueue queue = open(realTime().mergeWindow(Duration.ofMillis(windowMillis)));
    shortage.begin(roles);
    assertNoThread(failureOf(queue.addAsync(item("a", "x"))));
    assertThat(queue.add("blocking")).isTrue();
    shortage.end();

    assertThat(queue.addAsync(item("b", "x")).join()).isTrue();
    assertThat(queue.add("c")).isTrue();
    assertThat(drainIds(queue)).containsExactlyInAnyOrder("blocking", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"listener", "callback", "listener|callback"})
  void futuresCompleteAndCallbacksMayAddWithoutThreadsOfTheirOwn(String roles) {
    DelayQueue queue = open(realTime().writeBatchSize(10));
    shortage.begin(roles);
    List<CompletableFuture<Boolean>> adds =
        anyIds(200).stream()
            .map(id -> queue.addAsync(Item.of(id)).thenApply(added -> queue.add(id + "+")))
            .toList();
    assertThat(adds).allMatch(CompletableFuture::join);
    assertThat(queue.size()).isEqualTo(400);
  }

  @Test
  void aCallbackWithoutAThreadMayWaitForAReport() throws Exception {
    DelayQueue queue = open(realTime().mergeWindow(SECOND));
    CompletableFuture<Boolean> second =
        queue
            .addAsync(item("a", "x"))
            .exceptionally(failure -> queue.addAsync(item("b", "x")).join());

    shortage.begin(".*");

    assertNoThread(catchThrowable(() -> second.get(20, TimeUnit.SECONDS)).getCause());
  }

  @Test
  void theTimerOfAMergeWindowOutlastsAnInterrupt() throws Exception {
    DelayQueue queue = open(realTime().mergeWindow(SECOND));
    CompletableFuture<Boolean> report = queue.addAsync(item("a", "x"));

    eventually()
        .until(
            () -> {
              libraryThreads().stream()
                  .filter(thread -> isBlockedIn(thread, MergeWindow.class))
                  .forEach(Thread::interrupt);
              return report.isDone();
            });

    assertThat(report.get()).isTrue();
  }

  @Test
  void oneSendingThreadIsEnoughForManyWrites() {
    DelayQueue queue = open(realTime().writeBatchSize(10));
    assertThat(queue.add("first")).isTrue();
    server().suspend();
    List<CompletableFuture<Boolean>> adds = new ArrayList<>(List.of(queue.addAsync(Item.of("a"))));
    shortage.begin("io");
    anyIds(200).forEach(id -> adds.add(queue.addAsync(Item.of(id))));
    server().resume();
    assertThat(adds).allMatch(CompletableFuture::join);
  }

  @Test
  void aBulkAddFailsAndTheNextWorksWhileOtherCallsDoWithoutThreads() {
    DelayQueue queue = open(realTime().shards(3).writeBatchSize(10));
    shortage.begin(".*");
    assertNoThread(catchThrowable(() -> queue.addBatch(anyIds(200))));
    assertThat(queue.size()).isZero();
    shortage.end();
    assertThat(queue.addBatch(anyIds(200))).isEqualTo(200);
  }

  @Test
  void aShardThatCouldNotBeProbedIsUsedAgain() {
    DelayQueue queue = open(realTime().shards(2));
    server().kill();
    shortage.begin("io");
    assertThatThrownBy(queue::pollBatch).isInstanceOf(DelayQueueException.class);
    server().restart();
    anyIds(20).forEach(queue::add);
    assertThat(drainIds(queue)).hasSize(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hints", "hint-reader"})
  void aWaiterPollsUntilItCanListenForHints(String role) throws Exception {
    shortage.begin(role);
    Future<Batch> take = waitingTake(open(realTime().maxPollInterval(Duration.ofMillis(50))));
    shortage.end();
    eventually().until(() -> subscriptions() == 1);
    open(realTime()).add("a");
    assertThat(idsOf(take)).containsExactly("a");
  }

  @Test
  void noHandlerRunsWhileNothingCanRenewItsLease() {
    DelayQueue queue = open(realTime());
    CapturedLog log = closing(new CapturedLog());
    queue.add("a");
    shortage.begin("keeper");
    queue.taskWorker(task -> handled.add(task.id() + task.attempt())).start();
    eventually().until(() -> log.linesAt(Level.WARN).toString().contains("start a thread"));
    assertThat(handled).isEmpty();
    shortage.end();
    awaitEmpty(queue);
    assertThat(handled).containsExactly("a1");
  }

  @Test
  void aWorkerThatCannotStartAllItsThreadsLeavesNoneRunning() {
    AtomicInteger made = new AtomicInteger();
    shortage.begin("third");
    Worker.Builder worker =
        open(realTime())
            .worker(this::record)
            .threads(8)
            .threadFactory(
                task ->
                    new Thread(
                        task,
                        made.incrementAndGet() == 3
                            ? "delay-queue-third-1"
                            : "delay-queue-worker"));
    assertThatThrownBy(worker::start).isInstanceOf(OutOfMemoryError.class);
    assertThat(libraryThreads()).noneMatch(thread -> thread.getName().contains("worker"));
  }
}
