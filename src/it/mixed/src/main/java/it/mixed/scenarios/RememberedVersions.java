package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.ackAll;
import static it.mixed.scenarios.Queues.claimAll;
import static it.mixed.scenarios.Queues.expectClean;
import static it.mixed.scenarios.Queues.items;

import io.github.delayqueue.DelayQueue;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;

/** One jar remembers the versions that it has finished, and the other goes by them. */
final class RememberedVersions {
  /** A double cannot tell this number from its neighbours. */
  private static final long VERSION = Long.MAX_VALUE - 3;

  private RememberedVersions() {}

  static void lateReports(Stage stage) throws Exception {
    try (DelayQueue queue = remembering(stage, Duration.ofHours(1))) {
      stage.first().run(() -> addAndAck(queue, VERSION));
      stage
          .second()
          .run(
              () -> {
                Expect.equal(0, queue.addAll(items("late", VERSION - 1)), "late reports");
                Expect.equal(0, queue.addAll(items("again", VERSION)), "repeated reports");
                Expect.equal(
                    IDS.size(), queue.addAll(items("polled", VERSION + 1)), "newer reports");
                Expect.eventually("every id is polled", () -> queue.pollBatch().isEmpty());
              });
      stage
          .first()
          .run(
              () -> {
                Expect.equal(
                    0, queue.addAll(items("again", VERSION + 1)), "reports that were polled");
                addAndAck(queue, VERSION + 2);
              });
      expectClean(stage, queue);
    }
  }

  static void forgetting(Stage stage) throws Exception {
    try (DelayQueue queue = remembering(stage, Duration.ofMillis(1))) {
      stage.first().run(() -> addAndAck(queue, VERSION));
      stage
          .second()
          .run(
              () -> {
                Expect.eventually(
                    "a look deletes the expired versions",
                    () ->
                        queue.pollBatch().isEmpty()
                            && stage.redis().keys("*:versions").isEmpty()
                            && stage.redis().keys("*:forgetting").isEmpty());
                addAndAck(queue, VERSION - 1);
              });
      expectClean(stage, queue);
    }
  }

  private static DelayQueue remembering(Stage stage, Duration window) {
    return Queues.builder(stage).rememberVersions(window).build();
  }

  private static void addAndAck(DelayQueue queue, long version) throws InterruptedException {
    Expect.equal(IDS.size(), queue.addAll(items("report", version)), "new reports");
    ackAll(claimAll(queue, "report", 1));
  }
}
