package io.github.delayqueue.cli;

import io.github.delayqueue.QueueStats;
import picocli.CommandLine.Command;

@Command(
    name = "export",
    description = "Write a queue's ids and dead letters to standard output, as JSON Lines.")
final class ExportCommand extends QueueCommand {
  private long ids;
  private long letters;

  @Override
  void run(StoredQueue queue, Context context) {
    try {
      export(queue, context);
    } catch (Terminal.PipeClosed e) {
      throw new Failure(
          Failure.Kind.FAILED, "The export is not complete, because its reader closed the pipe.");
    }
  }

  private void export(StoredQueue queue, Context context) {
    QueueStats stats = queue.api.stats();
    Progress progress =
        context.progress("Exporting", stats.pending() + stats.inFlight() + stats.dead());
    Terminal terminal = context.terminal;
    // The letters come last, so that an id which dies meanwhile is found among them.
    for (Shard shard : queue.shards) {
      shard.readIds(
          page -> {
            page.forEach(id -> terminal.print(ExportFormat.line(id).toString()));
            ids += page.size();
            progress.advance(page.size());
          });
      shard.readLetters(
          null,
          true,
          page -> {
            page.forEach(letter -> terminal.print(ExportFormat.line(letter).toString()));
            letters += page.size();
            progress.advance(page.size());
            return true;
          });
    }
    terminal.flush();
    terminal.tell(
        "Exported " + Words.count(ids, "id") + " and " + Words.count(letters, "dead letter") + ".");
  }
}
