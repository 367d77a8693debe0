package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;
import static io.github.delayqueue.bench.Report.text;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;

/**
 * The fleet job in its steady state: reports come in flat out, while a worker takes what is due.
 */
final class Fleet {
  private static final Duration DELAY = Duration.ofMinutes(5);

  private final Rig rig;
  private final List<String> ids;
  private final byte[] payload = Ids.payload();

  Fleet(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(250_000));
  }

  @SuppressWarnings("try") // The worker only has to exist.
  List<Result> run() throws Exception {
    Duration time = rig.options.millis(1500);
    // Vehicles do not report in the order in which they fall due.
    List<String> reporting = new ArrayList<>(ids);
    Collections.shuffle(reporting, new Random(2));
    LongAdder handled = new LongAdder();
    try (DelayQueue queue = DelayQueue.builder(rig.clients.jedis, KEY).delay(DELAY).build()) {
      queue.addAll(
          Ids.spaced(ids, Instant.now(), DELAY.dividedBy(ids.size())).stream()
              .map(item -> item.withPayload(payload))
              .toList());
      long bytesEach = rig.server.bytesInKeys() / ids.size();
      try (Worker worker = queue.worker(batch -> handled.add(batch.size())).threads(2).start()) {
        List<Series> rows =
            rig.race(
                1500,
                new Contender(
                    "`addAsync`",
                    "1 thread, timed until every future is complete",
                    () ->
                        rig.server.rate(
                            () ->
                                Load.repeatAsync(
                                    Adds.ASYNC_WINDOW,
                                    time,
                                    reporting,
                                    id -> queue.addAsync(report(id))))),
                new Contender(
                    "`add`",
                    "64 threads",
                    () ->
                        rig.server.rate(
                            () ->
                                rig.load.repeat(
                                    64, time, reporting, id -> queue.add(report(id))))));
        return List.of(
            new Result(
                "The fleet job: vehicles a Redis, at a report a second each",
                "reports a second",
                Goal.none(Goal.Kind.LEVEL),
                rows,
                text(
                    "250,000 vehicles are pending with 64-byte payloads, their due times spread over"
                        + " the delay of 5 minutes. A turn sends reports flat out for 1.5 s while a"
                        + " worker with 2 threads and an empty handler drains. At a report a second"
                        + " each, the rate is the number of vehicles, with no headroom. The worker"
                        + " handled %,d ids and ended %d ms behind. A vehicle takes %d bytes.",
                    handled.sum(), queue.stats().overdue().toMillis(), bytesEach)));
      }
    }
  }

  private Item report(String id) {
    return Item.of(id).withPayload(payload);
  }
}
