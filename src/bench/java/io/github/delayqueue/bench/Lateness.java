package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Contender.DELAYED_QUEUE;
import static io.github.delayqueue.bench.Contender.HAND_WRITTEN;
import static io.github.delayqueue.bench.Contender.OURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;

import io.github.delayqueue.support.ChildJvm;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.DoubleStream;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/** How long after its due time a waiting consumer has an id that another process added. */
final class Lateness {
  private static final String TIMER = "JDK timer";
  private static final int SETTLE_MILLIS = 100;

  private final Rig rig;

  /** Each contender's microseconds of lateness, over all rounds. */
  private final Map<String, Histogram> totals = new LinkedHashMap<>();

  private int turns;

  Lateness(Rig rig) {
    this.rig = rig;
  }

  List<Result> run() throws Exception {
    Schedule brisk = new Schedule(rig.options.count(2000), 300, 5);
    Schedule real = new Schedule(rig.options.count(150), 5000, 100);
    try (ChildJvm adder = ChildJvm.start(RemoteAdder.class, rig.server.address().toString())) {
      timer(brisk);
      remote(adder, TimedQueue.Kind.REDISSON_SINGLY, brisk);
      remote(adder, TimedQueue.Kind.OURS, brisk);
      List<Series> rows =
          rig.rounds(
              rig.options.rounds(),
              p99(OURS, "`takeBatch`", () -> remote(adder, TimedQueue.Kind.OURS, real)),
              p99(TIMER, "a `ScheduledExecutorService` in this process", () -> timer(real)),
              p99(
                      HAND_WRITTEN,
                      "polls, and sleeps 1 s when empty",
                      () -> remote(adder, TimedQueue.Kind.HAND_WRITTEN, real))
                  .firstRoundOnly(),
              p99(
                  DELAYED_QUEUE,
                  "`take` on its blocking queue",
                  () -> remote(adder, TimedQueue.Kind.REDISSON_SINGLY, real)));
      return List.of(
          new Result(
              "p99 lateness, added by another process",
              "ms",
              new Goal(Goal.Kind.EXCESS, 3),
              rows,
              "In a turn another JVM adds 150 ids, 5 ms apart and each 100 ms ahead, to 25 queues"
                  + " with one waiting thread each, so that every id lands in an empty queue. Over"
                  + " all rounds together, p50 / p99 / max in ms: "
                  + totals.entrySet().stream().map(Lateness::describe).collect(joining("; "))
                  + "."));
    }
  }

  private Contender p99(String name, String does, Callable<Histogram> turn) {
    Histogram total = new Histogram(3);
    totals.put(name, total);
    return new Contender(
        name,
        does,
        () -> {
          Histogram late = turn.call();
          total.add(late);
          return Sample.of(late.getValueAtPercentile(99) / 1e3);
        });
  }

  private Histogram remote(ChildJvm adder, TimedQueue.Kind kind, Schedule schedule)
      throws InterruptedException {
    rig.server.flush();
    int turn = ++turns;
    Histogram late = histogram();
    try (Consumers consumers =
        new Consumers(
            Schedule.open(kind, turn, rig.clients),
            1,
            ids -> ids.forEach(id -> arrived(late, RemoteAdder.dueAt(id))))) {
      Thread.sleep(SETTLE_MILLIS);
      adder.send(RemoteAdder.order(kind, turn, schedule));
      consumers.await(schedule.ids());
    }
    adder.send("end");
    adder.awaitLine(RemoteAdder.DONE, Duration.ofMinutes(1));
    return late;
  }

  private static Histogram timer(Schedule schedule) throws Exception {
    Histogram late = histogram();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try {
      List<Future<?>> tasks = new ArrayList<>();
      schedule.play(
          (queue, dueAt) ->
              tasks.add(
                  timer.schedule(() -> arrived(late, dueAt), -microsSince(dueAt), MICROSECONDS)));
      for (Future<?> task : tasks) {
        task.get();
      }
    } finally {
      timer.shutdownNow();
    }
    return late;
  }

  /** Sized at the start, since growing would stall the threads that are being timed. */
  private static Histogram histogram() {
    return new AtomicHistogram(MINUTES.toMicros(2), 3);
  }

  private static void arrived(Histogram late, long dueAt) {
    late.recordValue(Math.max(0, microsSince(dueAt)));
  }

  static long microsSince(long epochMillis) {
    return ChronoUnit.MICROS.between(Instant.ofEpochMilli(epochMillis), Instant.now());
  }

  private static String describe(Map.Entry<String, Histogram> total) {
    return DoubleStream.of(50, 99, 100)
        .mapToObj(rank -> Spread.format(total.getValue().getValueAtPercentile(rank) / 1e3))
        .collect(joining(" / ", total.getKey() + " ", ""));
  }
}
