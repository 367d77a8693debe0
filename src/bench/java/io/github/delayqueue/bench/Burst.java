package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;
import static io.github.delayqueue.bench.Contender.DELAYED_QUEUE;
import static io.github.delayqueue.bench.Contender.HAND_WRITTEN;
import static io.github.delayqueue.bench.Contender.OURS;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;

/** 10,000 ids fall due at one instant, with consumers already waiting. */
final class Burst {
  private static final int THREADS = 4;
  private static final int QUIET_MILLIS = 50;

  private final Rig rig;
  private final List<String> ids;

  /** How long each contender's last fill took, which sets how far ahead its next instant lies. */
  private final Map<TimedQueue.Kind, Long> fillMillis = new EnumMap<>(TimedQueue.Kind.class);

  Burst(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(10_000));
  }

  List<Result> run() throws Exception {
    List<Series> rows =
        rig.race(
            2000,
            new Contender(OURS, "`takeBatch`", () -> turn(TimedQueue.Kind.OURS)),
            new Contender(
                DELAYED_QUEUE,
                "`take`, then `poll(199)`, for batches like ours",
                () -> turn(TimedQueue.Kind.REDISSON)),
            new Contender(
                    DELAYED_QUEUE + ", singly",
                    "`take` for each id",
                    () -> turn(TimedQueue.Kind.REDISSON_SINGLY))
                .firstRoundOnly(),
            new Contender(
                    HAND_WRITTEN,
                    "polls; mostly the rest of its 1 s sleep, so anything up to that",
                    () -> turn(TimedQueue.Kind.HAND_WRITTEN))
                .firstRoundOnly());
    return List.of(
        new Result(
            "10,000 due at one instant",
            "ms",
            new Goal(Goal.Kind.SOONER, 15),
            rows,
            "From the due time until the last id is received, at most once, by 4 threads that were"
                + " already waiting. The adds are over before the due time."));
  }

  private Sample turn(TimedQueue.Kind kind) throws Exception {
    TimedQueue.Kind filler =
        kind == TimedQueue.Kind.REDISSON_SINGLY ? TimedQueue.Kind.REDISSON : kind;
    while (true) {
      rig.server.flush();
      long start = System.currentTimeMillis();
      long dueAt = start + fillMillis.getOrDefault(filler, 500L) * 3 / 2 + QUIET_MILLIS;
      LongAccumulator last = new LongAccumulator(Math::max, 0);
      TimedQueue queue = kind.open(rig.clients, KEY);
      try (Consumers consumers =
          new Consumers(
              List.of(queue), THREADS, taken -> last.accumulate(Lateness.microsSince(dueAt)))) {
        queue.addAll(ids, dueAt);
        fillMillis.put(filler, System.currentTimeMillis() - start);
        double cpuBefore = rig.server.cpuMicros();
        // A fill that runs past the instant spoils the turn, which starts again with more time.
        if (System.currentTimeMillis() < dueAt) {
          consumers.await(ids.size());
          return new Sample(last.get() / 1e3, (rig.server.cpuMicros() - cpuBefore) / ids.size());
        }
      }
    }
  }
}
