package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Level;
import io.github.delayqueue.support.CapturedLog;
import io.github.delayqueue.support.Contract;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnoozeTest extends Contract {
  private static final RetryPolicy TWO_ATTEMPTS = RetryPolicy.fixed(SECOND).withMaxAttempts(2);

  private static SnoozeException snooze(Duration delay) {
    return new SnoozeException(delay);
  }

  @Test
  void aSnoozedIdKeepsItsAttemptItsPayloadAndItsFirstDueTime() throws Exception {
    DelayQueue queue = open(stepped().retry(TWO_ATTEMPTS));
    queue.add(item("a", "x"));
    for (int attempt = 1; attempt <= 2; attempt++) {
      for (int i = 0; i < 3; i++) {
        assertThat(claim(queue).retry(snooze(MINUTE))).isTrue();
        advance(MINUTE.minus(MS));
        assertThat(queue.claim(NOW)).isEmpty();
        advance(MS);
        assertThat(List.of(queue.find("a").orElseThrow(), only(queue.peekBatch())))
            .extracting(Message::attempt, Message::text, Message::firstDueAt, Message::dueAt)
            .containsOnly(tuple(attempt, "x", START, testTime.instant()));
      }
      assertThat(queue.deadLetters().count()).isZero();
      claim(queue).retry();
      advance(SECOND);
    }
    assertThat(queue.deadLetters().count()).isOne();
  }

  @Test
  void theFirstDueTimeOutlastsARescheduleAReleaseAndAnExpiredLease() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");
    claim(queue).retry(snooze(HOUR));
    advance(MINUTE);
    queue.reschedule("a", NOW);
    claim(queue).release();
    claim(queue);
    advance(LEASE);
    Lease last = claim(queue);
    assertThat(only(last.batch()).firstDueAt()).isEqualTo(START);

    last.ack();
    queue.add("a");
    claim(queue).retry(snooze(NOW));
    assertThat(only(queue.pollBatch()).firstDueAt()).isEqualTo(testTime.instant());
  }

  @ParameterizedTest
  @ValueSource(strings = {"retry", "snooze", "release", "expiry"})
  void anIdThatIsAddedAfterABareZremInheritsNoFirstDueTime(String ending) throws Exception {
    DelayQueue queue = open(stepped().retry(TWO_ATTEMPTS));
    queue.addBatch(List.of(id("a"), id("b")));
    claim(queue).retry(snooze(MINUTE));
    redis().zrem(sortedSet(), id("a"));
    advance(HOUR);
    Instant added = testTime.instant();
    queue.add(item(id("a"), "new").withVersion(1));

    assertThat(queue.peekBatch().messages())
        .extracting(Message::firstDueAt)
        .containsExactly(START, added);
    Lease lease = claim(queue);
    assertThat(lease.batch().messages())
        .extracting(Message::firstDueAt)
        .containsExactly(START, added);
    switch (ending) {
      case "retry" -> lease.retry();
      case "snooze" -> lease.retry(snooze(SECOND));
      case "release" -> lease.release();
      default -> {}
    }
    advance(LEASE);

    assertThat(drain(queue))
        .extracting(Message::id, Message::firstDueAt)
        .containsExactlyInAnyOrder(tuple(id("a"), added), tuple(id("b"), START));
  }

  @Test
  void aSnoozeLeavesAFollowUpAtItsChosenTimeAndIsNotShortenedByAnAdd() throws Exception {
    DelayQueue queue = open(stepped().onRepeat(RepeatPolicy.keepEarliest()));
    queue.addAll(List.of(item(id("a"), "first"), item(id("b"), "first")));
    Lease lease = claim(queue);
    queue.add(item(id("a"), "second").after(HOUR));
    lease.retry(snooze(MINUTE));
    queue.add(id("b"));
    assertThat(queue.pollBatch()).isEmpty();

    advance(MINUTE);
    assertThat(drain(queue))
        .extracting(Message::text, Message::attempt, Message::firstDueAt)
        .containsExactly(tuple("first", 1, START), tuple("first", 1, START));
    assertThat(queue.find(id("a")).orElseThrow().dueAt()).isEqualTo(START.plus(HOUR));
  }

  @ParameterizedTest
  @ValueSource(strings = {"task", "batch", "partial"})
  void aSnoozeIsNoErrorInTheLogTheStatsOrTheBreaker(String kind) {
    CapturedLog log = closing(new CapturedLog());
    DelayQueue queue = open(stepped().batchSize(2));
    List<String> heard = errorsOf(queue);
    queue.addListener(
        new QueueListener() {
          @Override
          public void retried(int count) {
            heard.add("retried");
          }

          @Override
          public void circuitOpened() {
            heard.add("opened");
          }
        });
    queue.addBatch(anyIds(40));
    BatchHandler handler =
        batch -> {
          throw kind.equals("partial")
              ? new PartialFailureException(batch.ids(), snooze(HOUR))
              : snooze(HOUR);
        };
    Worker worker =
        (kind.equals("task")
                ? queue.taskWorker(task -> handler.handle(Batch.of(task)))
                : queue.worker(handler))
            .start();
    eventually().until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);
    worker.close();
    advance(MINUTE);

    assertThat(queue.list(100).messages())
        .hasSize(40)
        .allMatch(message -> message.attempt() == 1 && message.dueAt().equals(START.plus(HOUR)));
    assertThat(heard).isEmpty();
    assertThat(log.linesAt(Level.WARN)).isEmpty();
    assertThat(queue.stats().failingFor()).isZero();
    assertThat(queue.stats().lastError()).isEmpty();
  }

  @Test
  void aSnoozeDoesNotCloseTheBreaker() {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(HOUR).withCircuitBreaker()));
    List<String> ids = ids(12);
    queue.addBatch(ids);
    queue
        .taskWorker(
            task -> {
              throw task.id().equals(ids.get(2)) || task.id().equals(ids.get(8))
                  ? snooze(HOUR)
                  : new IOException();
            })
        .start();
    eventually().until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);
    assertThat(queue.list(100).messages())
        .extracting(Message::attempt)
        .containsExactly(2, 2, 1, 2, 2, 1, 1, 1, 1, 1, 1, 1);
  }

  @Test
  void onePartialFailureSnoozesRetriesAndAcks() {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(MINUTE)));
    List<String> ids = ids(3);
    queue.addBatch(ids);
    queue
        .worker(
            batch -> {
              throw new PartialFailureException(
                  Map.of(ids.get(0), snooze(SECOND), ids.get(1), new IOException("refused")));
            })
        .start();
    eventually().until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);

    assertThat(queue.list(10).messages())
        .extracting(Message::id, Message::attempt, Message::dueAt)
        .containsExactly(
            tuple(ids.get(0), 1, START.plus(SECOND)), tuple(ids.get(1), 2, START.plus(MINUTE)));
    assertThat(queue.stats().lastError()).contains("java.io.IOException: refused");
  }

  @Test
  void aSnoozeAtTheLastAttemptOfASeriesNeitherEndsNorAdvancesIt() {
    DelayQueue queue = open(stepped().retry(TWO_ATTEMPTS.withMaxAttempts(1)).maxPollInterval(MS));
    queue.add("a");
    AtomicInteger calls = new AtomicInteger();
    queue
        .taskWorker(
            task -> {
              if (calls.incrementAndGet() == 1) {
                throw snooze(MINUTE);
              }
            })
        .recur(task -> Optional.of(task.firstDueAt().plus(HOUR)))
        .start();
    eventually()
        .until(() -> queue.find("a").map(Message::dueAt), Optional.of(START.plus(MINUTE))::equals);
    advance(MINUTE);
    eventually()
        .until(() -> queue.find("a").map(Message::dueAt), Optional.of(START.plus(HOUR))::equals);
    assertThat(queue.deadLetters().count()).isZero();
  }

  @Test
  void aDelayOutOfRangeIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> snooze(Duration.ofSeconds(Long.MAX_VALUE)))
        .withMessageContaining("delay");
  }
}
