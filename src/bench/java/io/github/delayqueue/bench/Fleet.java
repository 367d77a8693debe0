package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;
import static io.github.delayqueue.bench.Report.text;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;

/**
 * The fleet job in its steady state: a million vehicles try to report every second, while a worker
 * takes what is due.
 */
final class Fleet {
  private static final Duration DELAY = Duration.ofMinutes(5);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final Rig rig;
  private final List<String> ids;

  /** Vehicles do not report in the order in which they fall due. */
  private final List<String> reporting;

  Fleet(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(1_000_000));
    // New strings in the order of their use, as if each had just been read from the network.
    List<String> order = new ArrayList<>(ids);
    Collections.shuffle(order, new Random(2));
    this.reporting = order.stream().map(id -> String.valueOf(id.toCharArray())).toList();
  }

  @SuppressWarnings("try") // The worker only has to exist.
  List<Result> run() throws Exception {
    LongAdder handled = new LongAdder();
    try (DelayQueue queue = DelayQueue.builder(rig.clients.jedis, KEY).delay(DELAY).build()) {
      queue.addAll(
          Ids.spaced(ids, Instant.now().plus(rig.options.millis(8000)), DELAY.dividedBy(ids.size()))
              .stream()
              .map(item -> item.withPayload(Ids.payload()).withVersion(0))
              .toList());
      long bytesEach = rig.server.bytesInKeys() / ids.size();
      try (Worker worker = queue.worker(batch -> handled.add(batch.size())).threads(2).start()) {
        Duration window = rig.options.millis(10_000);
        Series direct =
            measure(
                "No merge window",
                Duration.ZERO,
                rig.options.millis(3000),
                rig.options.millis(2000),
                3);
        Series merged =
            measure("A merge window of 10 s", window, window.multipliedBy(2), window, 3);
        return List.of(
            new Result(
                "The fleet job: vehicles per Redis, at a versioned report per second",
                "reports a second",
                Goal.none(Goal.Kind.LEVEL),
                List.of(merged, direct),
                text(
                    "1,000,000 vehicles are pending with 64-byte payloads and versions, their due"
                        + " times spread over the delay of 5 minutes. One thread sends a report per"
                        + " vehicle per second with `addAsync`, or as many as it can, while a worker"
                        + " with 2 threads and an empty handler drains. The worker handled %,d ids"
                        + " and ended %d ms behind. A vehicle takes %d bytes.",
                    handled.sum(), queue.stats().overdue().toMillis(), bytesEach)));
      }
    }
  }

  /** Measures spans that follow each other without a pause, so that the state stays steady. */
  private Series measure(String name, Duration window, Duration warmUp, Duration span, int spans)
      throws Exception {
    List<Sample> samples = new ArrayList<>();
    try (Driver queue = new LinkedLibrary().open(rig.clients.jedis, KEY, DELAY, window)) {
      Reporter reporter = new Reporter(queue, reporting, PERIOD);
      reporter.reportUntil(warmUp);
      for (int i = 1; i <= spans; i++) {
        Duration end = warmUp.plus(span.multipliedBy(i));
        samples.add(rig.server.rate(() -> reporter.reportUntil(end)));
      }
      reporter.finish();
    }
    return new Series(
        name,
        text("%d spans of %d ms, after %d ms", spans, span.toMillis(), warmUp.toMillis()),
        samples);
  }
}
