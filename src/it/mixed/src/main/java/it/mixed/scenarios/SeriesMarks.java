package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.ackAll;
import static it.mixed.scenarios.Queues.claimAll;
import static it.mixed.scenarios.Queues.expectClean;
import static it.mixed.scenarios.Queues.expectCounts;
import static it.mixed.scenarios.Queues.expectNothingHandedOut;
import static it.mixed.scenarios.Queues.items;
import static it.mixed.scenarios.Queues.payload;

import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.Worker;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** The new jar stores snoozes, extra runs and the letters of a series, which no release knows. */
final class SeriesMarks {
  /** A class of its own, because a released jar cannot load the exception. */
  private static final class Snoozer {
    static void snoozeAll(DelayQueue queue) throws InterruptedException {
      claimAll(queue).forEach(lease -> lease.retry(new SnoozeException(Duration.ofHours(1))));
    }
  }

  private SeriesMarks() {}

  static void snoozedIds(Stage stage) throws Exception {
    try (DelayQueue queue = Queues.builder(stage).build()) {
      stage.releasedJar().run(() -> queue.addAll(items("busy")));
      stage.newJar().run(() -> Snoozer.snoozeAll(queue));
      stage
          .releasedJar()
          .run(
              () -> {
                expectNothingHandedOut(queue, "during the snooze");
                ackAll(claimAll(queue.withOffset(Duration.ofHours(-2)), "busy", 1));
              });
      expectClean(stage, queue);
    }
  }

  /** A release that knows no waiting attempts merges the extra run with the next run. */
  static void extraRuns(Stage stage, boolean releaseMerges) throws Exception {
    try (DelayQueue queue = Queues.builder(stage).build()) {
      stage
          .newJar()
          .run(
              () -> {
                runOnce(queue, () -> Instant.now().plus(Duration.ofDays(1)));
                IDS.forEach(id -> Expect.equal(true, queue.runNow(id), "runNow"));
              });
      stage
          .releasedJar()
          .run(
              () -> {
                InFlight.expireLeases(stage);
                ackAll(claimAll(queue, "digest", 1));
                expectCounts(queue, releaseMerges ? 0 : IDS.size(), 0, 0);
                queue.remove(IDS);
              });
      expectClean(stage, queue);
    }
  }

  static void lettersOfAStoppedSeries(Stage stage) throws Exception {
    Instant before = Instant.now().minusSeconds(1);
    try (DelayQueue queue =
        Queues.builder(stage).retry(RetryPolicy.fixed(Duration.ZERO).withMaxAttempts(1)).build()) {
      stage
          .newJar()
          .run(
              () ->
                  runOnce(
                      queue,
                      () -> {
                        throw new IllegalStateException("no calendar");
                      }));
      stage
          .releasedJar()
          .run(
              () -> {
                expectCounts(queue, 0, 0, IDS.size());
                for (DeadLetter letter : queue.deadLetters().list(0, IDS.size())) {
                  Expect.equal(payload("digest", letter.id()), letter.text(), "a letter's payload");
                  Expect.equal(true, letter.diedAt().isAfter(before), "a letter's time");
                }
                queue.deadLetters().redriveAll();
                ackAll(claimAll(queue, "digest", 1));
              });
      // A release leaves the keys that it does not know, until the new jar next takes letters.
      stage
          .newJar()
          .run(
              () -> {
                Expect.equal(0L, queue.deadLetters().purgeAll(), "the letters that are left");
                Expect.equal(0, stage.redis().keys("*:stopped").size(), "keys of stopped series");
              });
      expectClean(stage, queue);
    }
  }

  /**
   * Adds the ids, and lets a worker with this function for the next run end one attempt of each.
   */
  private static void runOnce(DelayQueue queue, Supplier<Instant> next) throws Exception {
    queue.addAll(items("digest"));
    Semaphore asked = new Semaphore(0);
    Worker worker =
        queue
            .taskWorker(run -> {})
            .recur(
                run -> {
                  asked.release();
                  return Optional.of(next.get());
                })
            .start();
    asked.acquire(IDS.size());
    Expect.eventually(
        "the end of every run", () -> queue.stats().due() == 0 && queue.stats().inFlight() == 0);
    worker.close();
  }
}
