package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;

import java.time.Duration;
import java.util.List;

/** What a merge window spares the server. */
final class Merging {
  private static final Duration WINDOW = Duration.ofMillis(500);
  private static final int REPORTS_PER_WINDOW = 10;

  private final Rig rig;
  private final List<String> ids;

  Merging(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(10_000));
  }

  List<Result> run() throws Exception {
    Contender pipeline = new Adds(rig).pipeline();
    List<Series> rows =
        rig.race(
            2000,
            rig.lineup.of(
                "`addAsync` with payload and version",
                library -> merged(library).perServerSecond(),
                new Contender(
                    pipeline.name(),
                    pipeline.does(),
                    () -> pipeline.turn().call().perServerSecond()),
                List::of));
    return List.of(
        new Result(
            "Server CPU, ten reports per merge window",
            "reports per second of server CPU",
            new Goal(Goal.Kind.SPEED, 5),
            rows,
            "Each of 10,000 pending ids reports every 50 ms for two seconds, with a merge window of"
                + " 500 ms. The pipeline sends every report, as fast as it can."));
  }

  private Sample merged(Driver.Library library) throws Exception {
    rig.server.flush();
    try (Driver queue = library.open(rig.clients.jedis, KEY, Clients.DELAY, WINDOW)) {
      queue.addAll(ids, Ids.payload(), 0);
      return rig.server.rate(
          () -> {
            Reporter reporter = new Reporter(queue, ids, WINDOW.dividedBy(REPORTS_PER_WINDOW));
            reporter.reportUntil(WINDOW.multipliedBy(4));
            return reporter.finish();
          });
    }
  }
}
