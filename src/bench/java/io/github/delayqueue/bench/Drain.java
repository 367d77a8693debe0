package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.BATCH;
import static io.github.delayqueue.bench.Clients.KEY;
import static io.github.delayqueue.bench.Contender.BARE;
import static io.github.delayqueue.bench.Contender.HAND_WRITTEN;
import static io.github.delayqueue.bench.Contender.OURS;
import static io.github.delayqueue.bench.Contender.SCORED_SET;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.redisson.api.RScoredSortedSet;

/** One thread empties a queue of 100,000 due ids, 200 at a time. */
final class Drain {
  private static final int WARM_UP_MILLIS = 1400;

  /** Takes a batch, and returns its size. */
  private interface Step {
    int take(DelayQueue queue) throws InterruptedException;
  }

  private enum Fill {
    SPACED("of 100,000", "due times a millisecond apart"),
    TIED("of 100,000, one due time", "one `addBatch` with one due time");

    private final String title;
    private final String method;

    Fill(String title, String method) {
      this.title = title;
      this.method = method;
    }
  }

  private final Rig rig;
  private final List<String> ids;
  private final Instant past = Instant.now().minus(Duration.ofHours(1));
  private final List<Item> spaced;

  Drain(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(100_000));
    this.spaced = Ids.spaced(ids, past, Duration.ofMillis(1));
  }

  List<Result> poll() throws Exception {
    HandWrittenQueue handWritten = new HandWrittenQueue(rig.clients.jedis, KEY);
    RScoredSortedSet<String> set = rig.clients.scoredSet();
    return compare(
        "`pollBatch`",
        0.9,
        queue -> queue.pollBatch().size(),
        contender(
            Fill.SPACED,
            HAND_WRITTEN,
            "lock, ZCOUNT, ZRANGE, ZREMRANGEBYRANK, unlock; returns no due times, not atomic",
            queue -> handWritten.poll().size()),
        contender(
            Fill.SPACED,
            SCORED_SET,
            "`pollFirst(200)`, due or not; returns no due times",
            queue -> set.pollFirst(BATCH).size()));
  }

  List<Result> claim() throws Exception {
    return compare("`claim` and `ack`", 0.6, queue -> claimAndAck(queue).size());
  }

  /** Returns the messages of one batch, or none if nothing is due. */
  static List<Message> claimAndAck(DelayQueue queue) throws InterruptedException {
    Optional<Lease> lease = queue.claim(Duration.ZERO);
    return lease.isPresent() && lease.get().ack() ? lease.get().batch().messages() : List.of();
  }

  /** The peers run on the first fill only, which keeps the workload short. */
  private List<Result> compare(String work, double target, Step ours, Contender... peers)
      throws Exception {
    List<Result> results = new ArrayList<>();
    for (Fill fill : Fill.values()) {
      List<Contender> contenders = new ArrayList<>();
      contenders.add(contender(fill, OURS, work + ", until nothing is due", ours));
      contenders.add(
          contender(
              fill,
              BARE,
              "ZPOPMIN 200, due or not, at most once",
              queue -> rig.clients.jedis.zpopmin(KEY, BATCH).size()));
      if (fill == Fill.SPACED) {
        contenders.addAll(List.of(peers));
      }
      results.add(
          new Result(
              work + " " + fill.title,
              "ids a second",
              new Goal(Goal.Kind.SPEED, target),
              rig.race(WARM_UP_MILLIS, contenders.toArray(Contender[]::new)),
              "One thread empties the set, 200 ids at a time. Before every side's turn the library"
                  + " fills it in the same way: "
                  + fill.method
                  + "."));
    }
    return results;
  }

  private Contender contender(Fill fill, String name, String does, Step step) {
    return new Contender(
        name,
        does,
        () -> {
          rig.server.flush();
          try (DelayQueue queue = rig.clients.queue(KEY)) {
            int filled = fill == Fill.SPACED ? queue.addAll(spaced) : queue.addBatch(ids, past);
            return rig.server.rate(filled, () -> drain(queue, step));
          }
        });
  }

  private static int drain(DelayQueue queue, Step step) throws InterruptedException {
    int total = 0;
    for (int taken = step.take(queue); taken > 0; taken = step.take(queue)) {
      total += taken;
    }
    return total;
  }
}
