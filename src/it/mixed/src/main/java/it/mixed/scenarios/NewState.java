package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.ackAll;
import static it.mixed.scenarios.Queues.claimAll;
import static it.mixed.scenarios.Queues.expectClean;
import static it.mixed.scenarios.Queues.expectCounts;
import static it.mixed.scenarios.Queues.expectNothingHandedOut;
import static it.mixed.scenarios.Queues.items;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Lease;
import io.github.delayqueue.RetryPolicy;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** The new jar stores what 0.1.0 does not know. Only the new jar's steps use the new API. */
final class NewState {
  private NewState() {}

  static void waitingAttempts(Stage stage) throws Exception {
    try (DelayQueue queue = Queues.builder(stage).build()) {
      stage
          .newJar()
          .run(
              () -> {
                queue.addAll(items("today"));
                List<Lease> leases = claimAll(queue, "today", 1);
                queue.addAll(
                    items("tomorrow").stream()
                        .map(item -> item.after(Duration.ofDays(1)))
                        .toList());
                leases.forEach(lease -> lease.retry(Duration.ofHours(1)));
                expectCounts(queue, IDS.size(), 0, 0);
              });
      stage
          .releasedJar()
          .run(
              () -> {
                expectNothingHandedOut(queue, "during the backoff");
                InFlight.expireLeases(stage);
                claimAll(queue.withOffset(Duration.ofHours(-2)), "tomorrow", 2)
                    .forEach(Lease::release);
              });
      stage
          .newJar()
          .run(
              () -> {
                expectCounts(queue, IDS.size(), 0, 0);
                ackAll(claimAll(queue.withOffset(Duration.ofHours(-2)), "tomorrow", 2));
              });
      expectClean(stage, queue);
    }
  }

  static void rememberedVersions(Stage stage) throws Exception {
    try (DelayQueue queue = Queues.builder(stage).build()) {
      stage.releasedJar().run(() -> queue.addAll(items("newer", 20)));
      stage
          .newJar()
          .run(
              () -> {
                try (DelayQueue remembering =
                    Queues.builder(stage).rememberVersions(Duration.ofHours(1)).build()) {
                  ackAll(claimAll(remembering, "newer", 1));
                  Expect.equal(0, remembering.addAll(items("older", 10)), "late reports");
                }
              });
      stage
          .releasedJar()
          .run(
              () -> {
                queue.addAll(items("newest", 30));
                ackAll(claimAll(queue, "newest", 1));
              });
      expectClean(stage, queue);
    }
  }

  static void lastRunOfASeries(Stage stage) throws Exception {
    try (DelayQueue queue =
        Queues.builder(stage).retry(RetryPolicy.fixed(Duration.ZERO).withMaxAttempts(1)).build()) {
      Semaphore started = new Semaphore(0);
      Semaphore proceed = new Semaphore(0);
      stage
          .newJar()
          .run(
              () -> {
                queue.addAll(items("digest"));
                queue
                    .taskWorker(
                        task -> {
                          started.release();
                          proceed.acquire();
                        })
                    .recur(run -> Optional.of(Instant.now().plus(Duration.ofDays(1))))
                    .threads(IDS.size())
                    .start();
                started.acquire(IDS.size());
              });
      // The release cannot go on with a series, so it must bring the run back and not end it.
      stage
          .releasedJar()
          .run(
              () -> {
                InFlight.expireLeases(stage);
                ackAll(claimAll(queue, "digest", 2));
              });
      proceed.release(IDS.size());
      expectClean(stage, queue);
    }
  }

  static void letterLimits(Stage stage) throws Exception {
    try (DelayQueue queue =
        Queues.builder(stage).retry(RetryPolicy.fixed(Duration.ZERO).withMaxAttempts(1)).build()) {
      stage
          .releasedJar()
          .run(
              () -> {
                queue.addAll(items("dead"));
                claimAll(queue).forEach(Lease::retry);
              });
      stage
          .newJar()
          .run(
              () -> {
                try (DelayQueue limited =
                    Queues.builder(stage).maxDeadLetters(stage.shards()).build()) {
                  limited.pollBatch();
                }
              });
      stage
          .releasedJar()
          .run(
              () ->
                  Expect.equal(
                      (long) stage.shards(), queue.deadLetters().purgeAll(), "the letters kept"));
      stage.newJar().run(() -> queue.deadLetters().purgeAll());
      expectClean(stage, queue);
    }
  }
}
