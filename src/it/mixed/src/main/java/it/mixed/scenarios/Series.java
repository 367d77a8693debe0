package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.ackAll;
import static it.mixed.scenarios.Queues.claimAll;
import static it.mixed.scenarios.Queues.expectClean;
import static it.mixed.scenarios.Queues.expectCounts;
import static it.mixed.scenarios.Queues.items;
import static it.mixed.scenarios.Queues.messages;
import static it.mixed.scenarios.Queues.payload;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.TaskHandler;
import io.github.delayqueue.Worker;
import it.mixed.Side;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * A daily series passes from one jar to the other. Its version is remembered after the first run,
 * which must not make a later run or a redrive stale.
 */
final class Series {
  private static final Instant START = Instant.parse("2100-01-01T07:00:00.123Z");
  private static final Duration DAY = Duration.ofDays(1);

  private Series() {}

  static void turns(Stage stage) throws Exception {
    try (DelayQueue queue = begin(stage, 1)) {
      stage.second().run(() -> runDay(queue, 1, 1));
      stage.first().run(() -> runDay(queue, 2, 1));
      end(stage, queue, 3);
    }
  }

  static void retriedRun(Stage stage) throws Exception {
    try (DelayQueue queue = begin(stage, 2)) {
      stage
          .second()
          .run(() -> claimAll(onDay(queue, 1)).forEach(lease -> lease.retry(Duration.ZERO)));
      stage.first().run(() -> runDay(queue, 1, 2));
      end(stage, queue, 2);
    }
  }

  static void expiredLastAttempt(Stage stage) throws Exception {
    try (DelayQueue queue = begin(stage, 1)) {
      whileFirstRuns(
          stage,
          queue,
          () -> {
            InFlight.expireLeases(stage);
            Expect.eventually(
                "every run is a dead letter",
                () -> queue.pollBatch().isEmpty() && queue.stats().dead() == IDS.size());
            Expect.equal((long) IDS.size(), queue.deadLetters().purgeAll(), "the purged letters");
          });
      end(stage, queue, 2);
    }
  }

  static void redrivenRun(Stage stage) throws Exception {
    try (DelayQueue queue = begin(stage, 1)) {
      stage.first().run(() -> work(queue, 1, Series::fail));
      stage
          .second()
          .run(
              () ->
                  Expect.equal(
                      (long) IDS.size(), queue.deadLetters().redriveAll(), "the redrives"));
      stage.first().run(() -> work(queue, 0, run -> {}));
      end(stage, queue, 2);
    }
  }

  static void cancelledRun(Stage stage) throws Exception {
    try (DelayQueue queue = begin(stage, 1)) {
      whileFirstRuns(
          stage,
          queue,
          () -> IDS.forEach(id -> Expect.equal(false, queue.cancel(id), "a cancel during a run")));
      expectClean(stage, queue);
    }
  }

  /** The first jar makes the run of day 0, so that the series is stored as one. */
  private static DelayQueue begin(Stage stage, int attempts) throws Exception {
    DelayQueue queue =
        Queues.builder(stage)
            .rememberVersions(Duration.ofHours(1))
            .retry(RetryPolicy.fixed(Duration.ZERO).withMaxAttempts(attempts))
            .build();
    stage
        .first()
        .run(
            () -> {
              queue.addAll(items("digest", 1).stream().map(item -> item.at(START)).toList());
              runDay(queue, 0, 1);
            });
    return queue;
  }

  /** The second jar finds exactly one next run of each id, and ends the series with a plain ack. */
  private static void end(Stage stage, DelayQueue queue, int day) throws Exception {
    stage
        .second()
        .run(
            () -> {
              expectCounts(queue, IDS.size(), 0, 0);
              List<Lease> leases = claimAll(onDay(queue, day), "digest", 1);
              messages(leases)
                  .forEach(run -> Expect.equal(timeOf(day), run.dueAt(), "the next run"));
              ackAll(leases);
            });
    expectClean(stage, queue);
  }

  /** Takes the second jar's step while the first jar's handlers hold the runs of day 1. */
  private static void whileFirstRuns(Stage stage, DelayQueue queue, Side.Step step)
      throws Exception {
    Semaphore proceed = new Semaphore(0);
    Queue<Message> runs = new ConcurrentLinkedQueue<>();
    Supplier<Worker> worker =
        stage.first().keep(() -> start(queue, 1, runs, run -> proceed.acquire()));
    stage.second().run(step);
    proceed.release(IDS.size());
    stage.first().run(() -> worker.get().close());
  }

  private static void runDay(DelayQueue queue, int day, int attempt) throws Exception {
    for (Message run : work(queue, day, run -> {})) {
      Expect.equal(payload("digest", run.id()), run.text(), "the payload of a run");
      Expect.equal(timeOf(day), run.firstDueAt(), "the first due time of a run");
      Expect.equal(attempt, run.attempt(), "the attempt of a run");
    }
  }

  /** Handles each id once. */
  private static Queue<Message> work(DelayQueue queue, int day, TaskHandler handler)
      throws Exception {
    Queue<Message> runs = new ConcurrentLinkedQueue<>();
    start(queue, day, runs, handler).close();
    Expect.equal(IDS, runs.stream().map(Message::id).sorted().toList(), "the ids that ran");
    return runs;
  }

  /** Returns once every id has reached the handler. */
  private static Worker start(DelayQueue queue, int day, Queue<Message> runs, TaskHandler handler)
      throws Exception {
    Worker worker =
        onDay(queue, day)
            .taskWorker(
                run -> {
                  runs.add(run);
                  handler.handle(run);
                })
            .recur(run -> Optional.of(run.firstDueAt().plus(DAY)))
            .threads(IDS.size())
            .start();
    Expect.eventually("a run of every id", () -> runs.size() >= IDS.size());
    return worker;
  }

  private static void fail(Message run) {
    throw new IllegalStateException("No digest for " + run.id());
  }

  private static Instant timeOf(int day) {
    return START.plus(DAY.multipliedBy(day));
  }

  /** A view that is half a day past the runs of this day. */
  private static DelayQueue onDay(DelayQueue queue, int day) {
    return queue.withOffset(Duration.between(timeOf(day), Instant.now()).minusHours(12));
  }
}
