package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;
import static io.github.delayqueue.bench.Clients.defaultScore;
import static io.github.delayqueue.bench.Contender.BARE;
import static io.github.delayqueue.bench.Contender.DELAYED_QUEUE;
import static io.github.delayqueue.bench.Contender.OURS;

import java.util.List;

/** What a pending id without a payload costs the server in bytes. */
final class Memory {
  private final Rig rig;
  private final List<String> ids;

  Memory(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(100_000));
  }

  List<Result> run() throws Exception {
    List<String> few = ids.subList(0, rig.options.count(12_500));
    List<Series> rows =
        rig.rounds(
            Math.min(3, rig.options.rounds()),
            new Contender(OURS, "`addBatch`", () -> fill(TimedQueue.Kind.OURS, ids)),
            new Contender(
                BARE,
                "a sorted set, as the hand-written queue and RScoredSortedSet keep too",
                () -> {
                  rig.server.flush();
                  return bytesEach(rig.clients.zaddAll(ids));
                }),
            new Contender(
                DELAYED_QUEUE,
                "a sorted set and a list; 12,500 ids only, which fill a hash table as far",
                () -> fill(TimedQueue.Kind.REDISSON, few)));
    return List.of(
        new Result(
            "Memory of a pending id, no payload",
            "bytes",
            new Goal(Goal.Kind.COST, 1.02),
            rows,
            "MEMORY USAGE with SAMPLES 0, summed over every key, with 100,000 ids of 15 bytes"
                + " pending. Three rounds at most."));
  }

  private Sample fill(TimedQueue.Kind kind, List<String> some) throws Exception {
    rig.server.flush();
    try (TimedQueue queue = kind.open(rig.clients, KEY)) {
      queue.addAll(some, (long) defaultScore());
      return bytesEach(some.size());
    }
  }

  private Sample bytesEach(long count) {
    return Sample.of(rig.server.bytesInKeys() / (double) count);
  }
}
