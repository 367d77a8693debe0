package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.CounterImport;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.ImportCheck;
import io.github.delayqueue.admin.Importer;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Tally;
import io.github.delayqueue.admin.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin TargetOptions target = new TargetOptions();

  @Override
  public void run(Context context) throws IOException {
    Optional<Catalog.Shape> existing = target.find(name, context);
    try (ImportFile file = ImportFile.open(fileName, context.terminal.in)) {
      ImportCheck check =
          new ImportCheck(
              existing.map(Catalog.Shape::kind).orElse(target.kind()), target.kind() != null);
      ImportFile.Summary summary = file.check(check, context.begin("Checking lines", 0));
      Catalog.Shape shape = existing.orElse(target.ofNewQueue(check.kind()));
      try (StoredQueue queue = context.catalog().openForWriting(name, shape)) {
        Importer.Result result =
            queue.kind().hasCounters() && summary.values() > 0
                ? writeOnce(file, summary, queue, context)
                : writeRepeatably(file, summary, queue, context);
        report(result, queue, context);
      }
    }
  }

  private static Importer.Result writeRepeatably(
      ImportFile file, ImportFile.Summary summary, StoredQueue queue, Context context)
      throws IOException {
    try {
      return write(file, summary, queue, context);
    } catch (DelayQueueException | IllegalArgumentException e) {
      throw Errors.explainAfterWrites(e)
          .followedBy("The import is not complete. Running it again makes no id pending twice.");
    }
  }

  private static Importer.Result writeOnce(
      ImportFile file, ImportFile.Summary summary, StoredQueue queue, Context context) {
    CounterImport guard = new CounterImport(queue, summary.digest());
    Importer.Result result;
    try {
      guard.begin();
      result = write(file, summary, queue, context);
      guard.complete();
    } catch (DelayQueueException | Failure | IllegalArgumentException | IOException e) {
      throw needsOperator(e, CounterImport.ADVICE);
    }
    try {
      guard.endPause();
    } catch (DelayQueueException e) {
      throw needsOperator(e, "The import is complete, but the queue may be paused. Resume it.");
    }
    return result;
  }

  /** Trying again does not help, even if the error is transient. */
  private static Failure needsOperator(Exception error, String advice) {
    return new Failure(Failure.Kind.FAILED, String.valueOf(Errors.explain(error).getMessage()))
        .followedBy(advice);
  }

  private static Importer.Result write(
      ImportFile file, ImportFile.Summary summary, StoredQueue queue, Context context)
      throws IOException {
    Importer importer = new Importer(queue);
    file.readInto(importer, context.begin("Importing", summary.values()));
    return importer.flush();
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
