package io.github.delayqueue.cli;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Show one id: its state, payload and attempts, and who holds it.")
final class ShowCommand extends QueueCommand {
  private static final int PAYLOAD_WIDTH = 2000;

  @Parameters(
      index = "1",
      paramLabel = "ID",
      description = "The id. Put -- before one that begins with a dash.")
  String id = "";

  @Override
  void run(StoredQueue queue, Context context) {
    byte[] rawId = Checks.id(id, "The id");
    Shard shard = queue.shardOf(rawId);
    Table found = shard.show(rawId);
    List<StoredLetter> letters = new ArrayList<>();
    // One page holds the newest 500 letters, or 1 MiB of them.
    shard.readLetters(rawId, true, page -> !letters.addAll(page));
    String state = stateOf(found, letters, queue);
    if (context.options.json) {
      context.terminal.print(jsonOf(found, state, letters).toString());
    } else {
      try (TextTable table = new TextTable(context.terminal, 2)) {
        print(found, state, letters, table);
      }
    }
  }

  /** An id can be in several states at once. This is the first of them. */
  private String stateOf(Table found, List<StoredLetter> letters, StoredQueue queue) {
    Table record = found.table("record");
    if (found.has("heldSince")) {
      return "in-flight";
    } else if (record.has("attempt")) {
      return "waiting";
    } else if (record.has("pending")) {
      return "pending";
    } else if (!letters.isEmpty()) {
      return "dead";
    } else if (found.version("remembered") != Addition.NO_VERSION) {
      return "done";
    }
    throw Failure.notFound("The id " + Log.quote(id) + " is not in " + queue + ".");
  }

  private Json jsonOf(Table found, String state, List<StoredLetter> letters) {
    Table record = found.table("record");
    Json json = json().with("id", id).with("state", state);
    if (found.has("heldSince")) {
      Json held =
          record.has("attempt") ? runJson(record, "attempt") : new Json().with("removed", true);
      json.with(
          "inFlight",
          (found.has("holder") ? Holder.addTo(held, found.text("holder")) : held)
              .with("since", timeIn(found, "heldSince"))
              .with("leaseEndsAt", found.has("leaseEnd") ? timeIn(found, "leaseEnd") : null));
    } else if (record.has("attempt")) {
      json.with("waiting", runJson(record, "attempt"));
    }
    long remembered = found.version("remembered");
    return json.with("pending", record.has("pending") ? runJson(record, "pending") : null)
        .with("firstDueAt", firstDueIn(record))
        .with("rememberedVersion", remembered == Addition.NO_VERSION ? null : remembered)
        .with("deadLetters", letters.stream().map(DeadCommand::jsonOf).toList());
  }

  private void print(Table found, String state, List<StoredLetter> letters, TextTable table) {
    Table record = found.table("record");
    Instant now = timeIn(found, "time");
    table.row("Id", id);
    table.row("State", state.replace('-', ' '));
    Instant firstDueAt = firstDueIn(record);
    if (firstDueAt != null) {
      table.row("First due", Words.time(firstDueAt, now));
    }
    if (found.version("remembered") != Addition.NO_VERSION) {
      table.row("Remembered version", Long.toString(found.version("remembered")));
    }
    if (found.has("heldSince")) {
      table.row("");
      table.row(
          "In flight",
          found.has("removed")
              ? "It has been removed, and will not come back."
              : "This is attempt " + (Run.of(record.table("attempt")).attempts() + 1) + ".");
      table.row(
          "  Held by",
          found.has("holder")
              ? Holder.describe(found.text("holder"))
              : "a process that left no name");
      table.row("  Held since", Words.time(timeIn(found, "heldSince"), now));
      table.row(
          "  Lease ends",
          found.has("leaseEnd") ? Words.time(timeIn(found, "leaseEnd"), now) : "It has ended.");
    } else if (record.has("attempt")) {
      table.row("");
      table.row("Waiting attempt", "Nobody holds it. " + attemptsUsed(record.table("attempt")));
    }
    if (record.has("attempt")) {
      printRun(Run.of(record.table("attempt")), now, table);
    }
    if (record.has("pending")) {
      table.row("");
      table.row(
          record.has("attempt") ? "Pending follow-up" : "Pending",
          attemptsUsed(record.table("pending")));
      printRun(Run.of(record.table("pending")), now, table);
    }
    for (StoredLetter letter : letters) {
      table.row("");
      table.row("Dead letter", "It died after " + Words.count(letter.attempts(), "attempt") + ".");
      table.row("  Error", letter.error());
      table.row("  Died", Words.time(letter.diedAt(), now));
      if (letter.resumesAt() != null) {
        table.row("  Series", "The series has stopped. A redrive of this letter resumes it.");
      } else if (letter.isOfSeries()) {
        table.row("  Series", "A redrive of this letter is an extra run.");
      }
      printContent(letter.version(), letter.payload(), table);
    }
  }

  private static void printRun(Run run, Instant now, TextTable table) {
    table.row("  Due", Words.time(run.dueAt(), now));
    switch (run.mark()) {
      case NEXT -> table.row("  Series", "This is the next run.");
      case REGULAR -> table.row("  Series", "This is a regular run.");
      case EXTRA -> table.row("  Series", "This is an extra run.");
      case NONE -> {}
    }
    printContent(run.version(), run.payload(), table);
  }

  private static void printContent(long version, byte @Nullable [] payload, TextTable table) {
    if (version != Addition.NO_VERSION) {
      table.row("  Version", Long.toString(version));
    }
    table.row("  Payload", Words.payload(payload, PAYLOAD_WIDTH));
  }

  private static @Nullable Instant firstDueIn(Table record) {
    return record.has("id") ? StoredId.of(record).firstDueAt() : null;
  }

  private static String attemptsUsed(Table run) {
    return "It has used " + Words.count(run.number("attempts"), "attempt") + ".";
  }

  private static Json runJson(Table record, String field) {
    return ExportFormat.withRun(new Json(), Run.of(record.table(field)));
  }

  private static Instant timeIn(Table found, String field) {
    return Instant.ofEpochMilli(found.number(field));
  }
}
