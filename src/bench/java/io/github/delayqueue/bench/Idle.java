package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;
import static io.github.delayqueue.bench.Contender.DELAYED_QUEUE;
import static io.github.delayqueue.bench.Contender.HAND_WRITTEN;
import static io.github.delayqueue.bench.Contender.OURS;

import java.time.Duration;
import java.util.List;

/** The calls that 32 threads send while they wait on an empty queue. */
final class Idle {
  private static final int THREADS = 32;
  private static final int SETTLE_MILLIS = 500;

  private final Rig rig;

  Idle(Rig rig) {
    this.rig = rig;
  }

  List<Result> run() throws Exception {
    List<Series> rows =
        rig.rounds(
            Math.min(3, rig.options.rounds()),
            new Contender(
                OURS, "`takeBatch`; counted for 5 s", () -> turn(TimedQueue.Kind.OURS, 5000)),
            new Contender(
                    HAND_WRITTEN,
                    "each thread polls once a second; counted for 2 s",
                    () -> turn(TimedQueue.Kind.HAND_WRITTEN, 2000))
                .firstRoundOnly(),
            new Contender(
                    DELAYED_QUEUE,
                    "each thread holds a connection in BLPOP; counted for 2 s, so between its PINGs",
                    () -> turn(TimedQueue.Kind.REDISSON_SINGLY, 2000))
                .firstRoundOnly());
    return List.of(
        new Result(
            "An idle queue with 32 waiting threads",
            "calls a second",
            new Goal(Goal.Kind.LEVEL, 2),
            rows,
            "Every call that MONITOR shows from a client, but no command inside a script, from"
                + " 0.5 s after the threads start. Three rounds at most."));
  }

  @SuppressWarnings("try") // The consumers only have to exist.
  private Sample turn(TimedQueue.Kind kind, int millis) throws InterruptedException {
    rig.server.flush();
    Duration window = rig.options.millis(millis);
    // Clients of its own, so that no other contender's keep-alive is counted.
    try (Clients clients = new Clients(rig.server.address());
        Consumers waiting = new Consumers(List.of(kind.open(clients, KEY)), THREADS, ids -> {})) {
      Thread.sleep(SETTLE_MILLIS);
      return Sample.of(rig.server.callsDuring(window) * 1e3 / window.toMillis());
    }
  }
}
