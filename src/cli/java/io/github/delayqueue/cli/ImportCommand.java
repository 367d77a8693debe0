package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Importer;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Tally;
import io.github.delayqueue.admin.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Add the ids and dead letters of an export to a queue. It checks the whole file first.")
final class ImportCommand implements Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The queue, which is created if it is missing.")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "JSON Lines in UTF-8, or - for standard input.")
  String fileName = "";

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "The shards of a new queue. The default is 1.")
  @Nullable Integer shards;

  @Override
  public void run(Context context) throws IOException {
    try (StoredQueue queue = context.openForWriting(name, shards);
        ImportFile file = ImportFile.open(fileName, context.terminal.in)) {
      long values = file.check(context.begin("Checking lines", 0));
      Importer.Result result;
      try {
        Importer importer = new Importer(queue);
        file.readInto(importer, context.begin("Importing", values));
        result = importer.flush();
      } catch (DelayQueueException | IllegalArgumentException e) {
        Failure failure = Errors.explain(e);
        throw new Failure(
                failure.kind == Failure.Kind.TRY_AGAIN ? failure.kind : Failure.Kind.FAILED,
                String.valueOf(failure.getMessage()))
            .followedBy("The import is not complete. Running it again makes no id pending twice.");
      }
      report(result, queue, context);
    }
  }

  /** What a user should know about ids that did not simply become pending. */
  static List<String> remarksOn(Tally ids) {
    List<String> remarks = new ArrayList<>();
    if (ids.merged() > 0) {
      remarks.add(Words.count(ids.merged(), "id") + " merged with what the queue already had.");
    }
    if (ids.stale() > 0) {
      remarks.add(
          "Left out "
              + Words.count(ids.stale(), "id")
              + ", because the queue knows that version or a newer one.");
    }
    return remarks;
  }

  private void report(Importer.Result result, StoredQueue queue, Context context) {
    long letters = result.letters().stored();
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "Imported "
            + Words.count(result.ids().stored(), "id")
            + " and "
            + Words.count(letters, "dead letter")
            + " into "
            + queue
            + ".");
    sentences.addAll(remarksOn(result.ids()));
    context.result(
        new Json().with("queue", name).withTally(result.ids()).with("deadLetters", letters),
        sentences);
  }
}
