package io.github.delayqueue.bench;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one workload runs on. Its clients end with it, so that they cannot disturb the next. */
final class Rig implements AutoCloseable {
  /** The JIT compiler counts as quiet when it works for at most this share of the time. */
  private static final double QUIET_SHARE = 0.05;

  private static final int MOST_WARM_UP_SPANS = 15;

  final Server server;
  final Options options;
  final Lineup lineup;
  final Clients clients;
  final Load load = new Load();

  /** What a title says of the way to the server. */
  final String distance;

  private final @Nullable Link link;

  Rig(Server server, Options options, Lineup lineup) {
    this(server, options, lineup, null);
  }

  private Rig(Server server, Options options, Lineup lineup, @Nullable Link link) {
    this.server = server;
    this.options = options;
    this.lineup = lineup;
    this.link = link;
    this.clients = new Clients(link == null ? server.address() : link.address());
    this.distance = link == null ? "" : ", 2 ms away";
  }

  /** Returns a rig whose clients are 2 ms from the server, which the caller closes. */
  Rig acrossLink() throws IOException {
    return new Rig(server, options, lineup, new Link(server.address()));
  }

  /** Warms the contenders up, each for a time and then together, and measures every round. */
  List<Series> race(int warmUpMillis, Contender... contenders) {
    for (Contender contender : contenders) {
      takeTurns(warmUpMillis, contender);
    }
    awaitQuietCompiler(warmUpMillis, contenders);
    return rounds(options.rounds(), contenders);
  }

  /**
   * Beside many busy threads the JIT compiler gets little CPU time and falls behind. Until it has
   * caught up, it takes a core from whichever contender has its turn.
   */
  private void awaitQuietCompiler(int spanMillis, Contender... contenders) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int span = 0; span < MOST_WARM_UP_SPANS; span++) {
      long compiledMillis = compiler.getTotalCompilationTime();
      long start = System.nanoTime();
      takeTurns(spanMillis, contenders);
      double millis = (System.nanoTime() - start) / 1e6;
      if (compiler.getTotalCompilationTime() - compiledMillis <= QUIET_SHARE * millis) {
        return;
      }
    }
  }

  /** Runs whole rounds, unmeasured, until the time is up. */
  private void takeTurns(int millis, Contender... contenders) {
    List<Contender> repeated = Arrays.stream(contenders).filter(each -> !each.once()).toList();
    long end = System.nanoTime() + options.millis(millis).toNanos();
    while (!repeated.isEmpty() && System.nanoTime() < end) {
      for (Contender contender : repeated) {
        contender.takeTurn();
      }
    }
  }

  /** Gives each contender a turn in each round. Another goes first each time. */
  List<Series> rounds(int rounds, Contender... contenders) {
    List<Series> all =
        Arrays.stream(contenders)
            .map(contender -> new Series(contender.name(), contender.does(), new ArrayList<>()))
            .toList();
    for (int round = 0; round < rounds; round++) {
      for (int place = 0; place < contenders.length; place++) {
        int next = (round + place) % contenders.length;
        if (round == 0 || !contenders[next].once()) {
          all.get(next).samples().add(contenders[next].takeTurn());
        }
      }
    }
    return all;
  }

  @Override
  public void close() {
    load.close();
    clients.close();
    if (link != null) {
      link.close();
    }
  }
}
