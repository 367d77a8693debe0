package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Chunks;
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
  /** What is read before it is divided among the shards and written. */
  private static final Chunks BUFFER = new Chunks(5000, 2 << 20);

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

  private final List<StoredId> unwrittenIds = new ArrayList<>();
  private final List<StoredLetter> unwrittenLetters = new ArrayList<>();
  private long unwrittenBytes;
  private final Tally ids = new Tally();
  private final Tally letters = new Tally();

  @Override
  public void run(Context context) throws IOException {
    try (StoredQueue queue = context.catalog().openForWriting(name, shards);
        ImportFile file = ImportFile.open(fileName, context.terminal.in)) {
      Progress checked = context.progress("Checking lines", 0);
      file.check(() -> checked.advance(1));
      Progress progress = context.progress("Importing", checked.done());
      try {
        queue.shards.forEach(Shard::create);
        file.forEach(
            stored -> {
              add(stored, queue);
              progress.advance(1);
            });
        write(queue);
      } catch (DelayQueueException | IllegalArgumentException e) {
        Failure failure = Failure.of(e);
        throw new Failure(
                failure.kind == Failure.Kind.TRY_AGAIN ? failure.kind : Failure.Kind.FAILED,
                String.valueOf(failure.getMessage()))
            .followedBy("The import is not complete. Running it again makes no id pending twice.");
      }
      report(queue, context);
    }
  }

  private void add(Stored stored, StoredQueue queue) {
    if (stored instanceof StoredId id) {
      unwrittenIds.add(id);
    } else {
      unwrittenLetters.add((StoredLetter) stored);
    }
    unwrittenBytes += stored.size();
    if (unwrittenIds.size() + unwrittenLetters.size() >= BUFFER.maxCount()
        || unwrittenBytes >= BUFFER.maxBytes()) {
      write(queue);
    }
  }

  private void write(StoredQueue queue) {
    ids.add(queue.write(unwrittenIds, StoredId::id, Shard::putIds));
    letters.add(queue.write(unwrittenLetters, StoredLetter::id, Shard::putLetters));
    unwrittenIds.clear();
    unwrittenLetters.clear();
    unwrittenBytes = 0;
  }

  private void report(StoredQueue queue, Context context) {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "Imported "
            + Words.count(ids.fresh() + ids.merged(), "id")
            + " and "
            + Words.count(letters.fresh() + letters.merged(), "dead letter")
            + " into "
            + queue
            + ".");
    sentences.addAll(ids.remarksOnIds());
    context.result(
        ids.addTo(new Json().with("queue", name))
            .with("deadLetters", letters.fresh() + letters.merged()),
        sentences);
  }
}
