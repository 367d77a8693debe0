package io.github.delayqueue.internal.store;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The reports of a queue's processes. They lie under its own name, however many shards it has. */
public final class ReportStore {
  private final ScriptRunner runner;
  private final Keys keys;
  private final Stamp stamp;

  public ReportStore(ScriptRunner runner, String queueName, Settings settings) {
    this.runner = runner;
    keys = new Keys(queueName);
    stamp = new Stamp(runner, queueName, settings, keys);
  }

  /**
   * Tries once, and writes nothing if the queue does not exist.
   *
   * @param counts in the order of {@link Count}
   * @param workers the text of each {@link WorkerState} by id, or an empty one if it has closed
   */
  public void write(List<Long> counts, Map<String, String> workers) {
    run(
        Script.REPORT,
        args -> {
          counts.forEach(args::add);
          workers.forEach((id, state) -> args.add(id).add(state));
        },
        Patience.ONE_TRY);
  }

  /** Runs a script that keeps no receipt. Returns nothing if the stamp is missing or different. */
  public Optional<Table> run(ScriptText.Owner script, Consumer<Args> ownArgs, Patience patience) {
    ScriptText.Linked text = script.text().linked();
    Args args = runner.args(stamp.text, ScriptRunner.NONE, ScriptRunner.NONE);
    ownArgs.accept(args);
    try {
      List<byte[]> names = text.keys().stream().map(keys::bytes).toList();
      return Optional.of(runner.run(text.call(names, args), patience).fields());
    } catch (DelayQueueException e) {
      if (Stamp.isMissing(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
