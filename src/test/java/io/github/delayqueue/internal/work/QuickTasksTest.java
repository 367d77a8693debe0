package io.github.delayqueue.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.Worker;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that end before their claim has been shared out, so that another thread acks them. */
class QuickTasksTest extends OwnServerCase {
  private static final int THREADS = 32;

  private final Queue<String> ran = new ConcurrentLinkedQueue<>();
  private final Semaphore proceed = new Semaphore(0);

  private Worker start(DelayQueue queue) {
    return queue.taskWorker(task -> ran.add(task.id())).threads(THREADS).start();
  }

  private void assertEachRanOnce(int count) {
    assertThat(ran.stream().sorted().toList()).isEqualTo(anyIds(count));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "sharded", "grouped"})
  void eachIsAckedAndToldOnceAndNoMoreAreHeldThanThereAreThreads(String kind) throws Exception {
    DelayQueue queue =
        open(
            switch (kind) {
              case "sharded" -> realTime().shards(3);
              case "grouped" -> realTime().groupBy('7').maxInFlightPerGroup(8);
              default -> realTime();
            });
    Queue<String> told = new ConcurrentLinkedQueue<>();
    Queue<Integer> acks = new ConcurrentLinkedQueue<>();
    queue.addListener(
        new QueueListener() {
          @Override
          public void handled(Batch batch, Duration took, Throwable failure) {
            told.add(only(batch).id());
          }

          @Override
          public void acked(int count) {
            acks.add(count);
          }
        });
    queue.addBatch(anyIds(5000));
    Worker worker = start(queue);

    // Shards are counted at different moments, so only the count of a single one is exact.
    int most = kind.equals("sharded") ? 3 * THREADS : THREADS;
    eventually()
        .until(
            () -> {
              assertThat(queue.sizeInFlight()).isLessThanOrEqualTo(most);
              return acks.size() >= 5000;
            });
    worker.close();

    assertEachRanOnce(5000);
    assertThat(told.stream().sorted().toList()).isEqualTo(anyIds(5000));
    assertThat(acks).hasSize(5000).containsOnly(1);
    assertThat(queue.claim(NOW)).isEmpty();
    assertThat(lastingKeys()).isEmpty();
  }

  @Test
  void noAckWaitsForTheSlowTaskThatItsThreadTakesNext() {
    DelayQueue queue = open(realTime());
    closing(() -> proceed.release(THREADS));
    queue
        .taskWorker(task -> proceed.acquire(task.id().hashCode() % 2 == 0 ? 1 : 0))
        .threads(THREADS)
        .start();
    for (int round = 0; round < 20; round++) {
      queue.addBatch(anyIds(THREADS));
      eventually().until(queue::stats, stats -> stats.pending() == 0 && stats.inFlight() == 16);
      proceed.release(16);
      awaitEmpty(queue);
    }
  }

  @Test
  void aCloseAcksEveryTaskThatHasRun() {
    DelayQueue queue = open(realTime());
    queue.addBatch(anyIds(10_000));
    while (queue.size() > 0) {
      int goal = Math.min(10_000, ran.size() + 200);
      Worker worker = start(queue);
      eventually().pollInterval(MS).until(() -> ran.size() >= goal);
      worker.close();

      assertThat(queue.sizeInFlight()).isZero();
      assertThat(queue.size()).isEqualTo(10_000 - ran.size());
    }
    assertEachRanOnce(10_000);
  }

  @Test
  void aListenerThatHangsHoldsNoIdAndOnlyOneThread() {
    DelayQueue queue = open(realTime());
    closing(() -> proceed.release(THREADS));
    AtomicBoolean hasHung = new AtomicBoolean();
    queue.addListener(
        new QueueListener() {
          @Override
          public void acked(int count) {
            if (ran.size() > 1000 && !hasHung.getAndSet(true)) {
              proceed.acquireUninterruptibly();
            }
          }
        });
    queue.addBatch(anyIds(3000));
    queue
        .taskWorker(
            task -> {
              ran.add(task.id());
              proceed.acquire(task.id().startsWith("slow") ? 1 : 0);
            })
        .threads(THREADS)
        .start();
    awaitEmpty(queue);
    eventually().untilTrue(hasHung);

    queue.addBatch(anyIds(100).stream().map(id -> "slow" + id).toList());

    eventually().until(() -> ran.size() == 3000 + THREADS - 1);
    assertThat(queue.sizeInFlight()).isEqualTo(THREADS - 1);
    queue.clear();
  }

  @Test
  void lostRepliesRepeatNoTask() {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    DelayQueue direct = open(realTime());
    direct.addBatch(anyIds(5000));
    AtomicInteger calls = new AtomicInteger();
    open(on(through(proxy, SECOND)).reportWorkers(false))
        .taskWorker(
            task -> {
              ran.add(task.id());
              if (calls.incrementAndGet() % 1000 == 500) {
                proxy.dropNextReplies(2);
              }
            })
        .threads(THREADS)
        .start();

    awaitEmpty(direct);

    assertEachRanOnce(5000);
    assertThat(proxy.droppedReplies()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void failuresAmongThemAreToldOnTheirOwnThreadsAndVersionsAreRemembered() {
    DelayQueue queue = open(realTime().retry(RetryPolicy.fixed(NOW)).rememberVersions(HOUR));
    List<Item> items = anyIds(3000).stream().map(id -> Item.of(id).withVersion(7)).toList();
    Map<Throwable, Thread> throwers = new ConcurrentHashMap<>();
    Set<Throwable> toldAtHome = ConcurrentHashMap.newKeySet();
    queue.addListener(
        new QueueListener() {
          @Override
          public void error(Throwable error) {
            if (Thread.currentThread().equals(throwers.get(error))) {
              toldAtHome.add(error);
            }
          }
        });
    queue.addAll(items);
    Worker worker =
        queue
            .taskWorker(
                task -> {
                  if (task.id().endsWith("00") && task.attempt() == 1) {
                    IOException failure = new IOException();
                    throwers.put(failure, Thread.currentThread());
                    throw failure;
                  }
                  ran.add(task.id());
                })
            .threads(THREADS)
            .start();
    awaitEmpty(queue);
    worker.close();

    assertEachRanOnce(3000);
    assertThat(toldAtHome).hasSize(30);
    assertThat(queue.addAll(items.stream().map(item -> item.withVersion(6)).toList())).isZero();
  }
}
