package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Contender.OURS;
import static io.github.delayqueue.bench.Contender.RELEASE;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the contenders of a throughput workload, as the options ask. */
final class Lineup {
  /** One turn of the library's work, through either jar. */
  interface Turn {
    Sample take(Driver.Library library) throws Exception;
  }

  private final Driver.Library ours = new LinkedLibrary();
  private final Driver.@Nullable Library release;
  private final Driver.Library silent =
      new LinkedLibrary(builder -> builder.reportWorkers(false).keepHistory(false));
  private final boolean withPeers;
  private final boolean withSilent;

  /** One lineup serves the whole run, so that the JIT compiler warms both jars alike. */
  Lineup(Options options) throws IOException, ReflectiveOperationException {
    Path jar = options.release();
    this.release = jar == null ? null : ReleaseLoader.load(jar);
    this.withPeers = options.peers();
    this.withSilent = options.silent();
  }

  /** The peers are made only if they run, because making one can start a Redisson client. */
  Contender[] of(String does, Turn turn, Contender bare, Supplier<List<Contender>> peers) {
    List<Contender> all = new ArrayList<>();
    all.add(new Contender(OURS, does, () -> turn.take(ours)));
    all.add(bare);
    if (withPeers) {
      all.addAll(peers.get());
    }
    if (withSilent) {
      all.add(
          new Contender(
              "No reports", "the first row's work, with no reports", () -> turn.take(silent)));
    }
    Driver.Library released = release;
    if (released != null) {
      // The order of turns is a ring, so the last place is next to the first.
      all.add(
          new Contender(
              RELEASE,
              "the first row's work, through the released jar",
              () -> turn.take(released)));
    }
    return all.toArray(Contender[]::new);
  }
}
