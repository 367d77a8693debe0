package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.ackAll;
import static it.mixed.scenarios.Queues.claimAll;
import static it.mixed.scenarios.Queues.expectClean;
import static it.mixed.scenarios.Queues.expectCounts;
import static it.mixed.scenarios.Queues.expectNothingHandedOut;
import static it.mixed.scenarios.Queues.items;
import static it.mixed.scenarios.Queues.messages;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Lease;
import it.mixed.Side;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** An attempt waits apart from a follow-up with a chosen time, and each jar meets the other's. */
final class WaitingAttempts {
  private static final Instant CHOSEN = Instant.parse("2100-01-01T00:00:00.123Z");

  private WaitingAttempts() {}

  static void bothRun(Stage stage) throws Exception {
    Side first = stage.first();
    Side second = stage.second();
    try (DelayQueue queue = Queues.builder(stage).build()) {
      DelayQueue afterBackoff = queue.withOffset(Duration.ofHours(-2));
      leaveWaiting(stage, queue);
      second.run(
          () -> {
            expectCounts(queue, IDS.size(), 0, 0);
            expectNothingHandedOut(queue, "during the backoff");
            claimAll(afterBackoff, "held", 2).forEach(lease -> lease.retry(Duration.ofHours(1)));
          });
      // A backoff counts from the time of the view that retried.
      first.run(() -> ackAll(claimAll(queue.withOffset(Duration.ofHours(-4)), "held", 3)));
      second.run(
          () -> {
            expectNothingHandedOut(afterBackoff, "before the chosen time");
            List<Lease> leases = claimAll(afterChosenTime(queue), "follow-up", 1);
            messages(leases)
                .forEach(message -> Expect.equal(CHOSEN, message.dueAt(), "a due time"));
            ackAll(leases);
          });
      expectClean(stage, queue);
    }
  }

  static void cancelled(Stage stage) throws Exception {
    try (DelayQueue queue = Queues.builder(stage).build()) {
      leaveWaiting(stage, queue);
      stage.second().run(() -> IDS.forEach(id -> Expect.equal(true, queue.cancel(id), "a cancel")));
      stage.first().run(() -> expectNothingHandedOut(afterChosenTime(queue), "after a cancel"));
      expectClean(stage, queue);
    }
  }

  private static DelayQueue afterChosenTime(DelayQueue queue) {
    return queue.withOffset(Duration.between(CHOSEN, Instant.now()).minusHours(1));
  }

  /** The second jar chooses the follow-up's time, and the first must respect it when it retries. */
  private static void leaveWaiting(Stage stage, DelayQueue queue) throws Exception {
    Supplier<List<Lease>> held =
        stage
            .first()
            .keep(
                () -> {
                  queue.addAll(items("held"));
                  return claimAll(queue, "held", 1);
                });
    stage
        .second()
        .run(() -> queue.addAll(items("follow-up").stream().map(item -> item.at(CHOSEN)).toList()));
    stage.first().run(() -> held.get().forEach(lease -> lease.retry(Duration.ofHours(1))));
  }
}
