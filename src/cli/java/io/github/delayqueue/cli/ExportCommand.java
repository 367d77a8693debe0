package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Contents;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.StoredId;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.Letter;
import picocli.CommandLine.Command;

@Command(
    name = "export",
    description = "Write a queue's ids and dead letters to standard output, as JSON Lines.")
final class ExportCommand extends QueueCommand {
  private long ids;
  private long letters;

  @Override
  void run(StoredQueue queue, Context context) {
    Terminal terminal = context.terminal;
    try {
      queue.export(
          new Contents() {
            @Override
            public void describe(StoredKind kind) {
              terminal.print(ExportFormat.line(kind).toString());
            }

            @Override
            public void add(StoredId id) {
              terminal.print(ExportFormat.line(id, queue.kind()).toString());
              ids++;
            }

            @Override
            public void add(Letter letter) {
              terminal.print(ExportFormat.line(letter, queue.kind()).toString());
              letters++;
            }
          });
      terminal.flush();
    } catch (Terminal.PipeClosed e) {
      throw new Failure(
          Failure.Kind.FAILED, "The export is not complete, because its reader closed the pipe.");
    }
    terminal.tell(
        "Exported " + Words.count(ids, "id") + " and " + Words.count(letters, "dead letter") + ".");
  }
}
