package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a worker does with an attempt, it comes back with its increments and its sequence. */
class CounterWorkerTest extends QueueCase {
  private final List<Message> seen = new CopyOnWriteArrayList<>();

  private static Item views(String id, long amount) {
    return Item.of(id).increment("views", amount);
  }

  private Worker start(DelayQueue queue, String kind, BatchHandler handler) {
    BatchHandler recording =
        batch -> {
          seen.addAll(batch.messages());
          handler.handle(batch);
        };
    return kind.equals("batch")
        ? queue.worker(recording).start()
        : queue.taskWorker(task -> recording.handle(Batch.of(task))).start();
  }

  /** All attempts but the last had 1 view and one sequence, and the last had the later views. */
  private void assertFrozenThenFollowedUp(String id, long laterViews) {
    List<Message> attempts = seen.stream().filter(message -> message.id().equals(id)).toList();
    long sequence = attempts.get(0).sequence();
    assertThat(attempts.subList(0, attempts.size() - 1))
        .hasSizeGreaterThan(1)
        .allSatisfy(
            attempt -> {
              assertThat(attempt.increments()).isEqualTo(Map.of("views", 1L));
              assertThat(attempt.sequence()).isEqualTo(sequence);
            });
    Message followUp = attempts.get(attempts.size() - 1);
    assertThat(followUp.increments()).isEqualTo(Map.of("views", laterViews));
    assertThat(followUp.sequence()).isGreaterThan(sequence);
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch", "task"})
  void everyKindOfFailureKeepsTheAttemptFrozen(String kind) {
    DelayQueue queue = open(realTime().counters().retry(RetryPolicy.fixed(MS)));
    List<Exception> failures =
        List.of(
            new IOException(),
            new SnoozeException(MS),
            new RetryAfterException(HOUR, null),
            new PartialFailureException(Map.of("a", new IOException())));
    queue.add(views("a", 1));

    start(
        queue,
        kind,
        batch -> {
          if (seen.size() <= failures.size()) {
            queue.add(views("a", 10));
            throw failures.get(seen.size() - 1);
          }
        });
    eventually().until(() -> seen.size() == 3 && queue.sizeInFlight() == 0);
    assertThat(queue.runNow("a")).isTrue();

    awaitEmpty(queue);
    assertThat(seen).hasSize(6);
    assertFrozenThenFollowedUp("a", 40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch", "task"})
  void anOpenBreakerAndItsProbesKeepEveryAttemptFrozen(String kind) {
    RetryPolicy policy = RetryPolicy.exponential(MS, Duration.ofMillis(100)).withCircuitBreaker();
    DelayQueue queue = open(realTime().counters().retry(policy));
    AtomicBoolean down = new AtomicBoolean(true);
    AtomicBoolean open = new AtomicBoolean();
    AtomicInteger callsWhileOpen = new AtomicInteger();
    queue.addListener(
        new QueueListener() {
          @Override
          public void circuitOpened() {
            open.set(true);
          }
        });
    List<String> ids = anyIds(20);
    queue.addAll(ids.stream().map(id -> views(id, 1)).toList());

    start(
        queue,
        kind,
        batch -> {
          if (down.get()) {
            callsWhileOpen.addAndGet(open.get() ? 1 : 0);
            throw new IOException("down");
          }
        });
    eventually().until(() -> open.get() && seen.stream().map(Message::id).distinct().count() == 20);
    queue.addAll(ids.stream().map(id -> views(id, 10)).toList());
    int before = callsWhileOpen.get();
    eventually().until(() -> callsWhileOpen.get() > before + 20);
    down.set(false);

    awaitEmpty(queue);
    ids.forEach(id -> assertFrozenThenFollowedUp(id, 10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"batch", "task"})
  void aCloseReleasesTheAttemptFrozen(String kind) {
    DelayQueue queue = open(realTime().counters());
    queue.add(views("a", 1));
    Worker stuck = start(queue, kind, batch -> new CountDownLatch(1).await());
    eventually().until(() -> seen.size() == 1);
    queue.add(views("a", 10));

    stuck.close(SECOND);
    start(queue, kind, batch -> {});

    awaitEmpty(queue);
    assertThat(seen).extracting(Message::attempt).containsExactly(1, 1, 1);
    assertFrozenThenFollowedUp("a", 10);
  }
}
