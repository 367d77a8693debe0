package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.IdState;
import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.CounterValue;
import io.github.delayqueue.internal.store.Letter;
import java.time.Instant;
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
    IdState found = queue.show(Checks.id(id, "The id"));
    String state =
        found
            .state()
            .orElseThrow(
                () -> Failure.notFound("The id " + Log.quote(id) + " is not in " + queue + "."));
    if (context.options.json) {
      context.terminal.print(jsonOf(found, state, queue.kind()).toString());
    } else {
      try (TextTable table = new TextTable(context.terminal, 2)) {
        table.row("Id", id);
        table.row("State", state.replace('-', ' '));
        print(found, queue.kind(), table);
      }
    }
  }

  private Json jsonOf(IdState found, String state, StoredKind kind) {
    Json json = json().with("id", id).with("state", state);
    Json attempt = jsonOf(found.attempt(), kind);
    IdState.Hold hold = found.hold();
    if (hold == null) {
      json.with("waiting", attempt);
    } else {
      Json held = attempt == null ? new Json().with("removed", true) : attempt;
      json.with(
          "inFlight",
          held.withHolder(hold.holder())
              .with("since", hold.since())
              .with("leaseEndsAt", hold.endsAt()));
    }
    return json.with("pending", jsonOf(found.pending(), kind))
        .with("firstDueAt", found.firstDueAt())
        .with("rememberedVersion", found.rememberedVersion())
        .with(
            "deadLetters",
            found.letters().stream().map(letter -> DeadCommand.jsonOf(letter, kind)).toList());
  }

  private static @Nullable Json jsonOf(@Nullable Run run, StoredKind kind) {
    return run == null ? null : ExportFormat.withRun(new Json(), run, kind);
  }

  private static void print(IdState found, StoredKind kind, TextTable table) {
    Instant now = found.now();
    Run attempt = found.attempt();
    if (found.firstDueAt() != null) {
      table.row("First due", Words.time(found.firstDueAt(), now));
    }
    if (found.rememberedVersion() != null) {
      table.row("Remembered version", found.rememberedVersion().toString());
    }
    IdState.Hold hold = found.hold();
    if (hold != null) {
      table.row("");
      table.row(
          "In flight",
          attempt == null
              ? "It has been removed, and will not come back."
              : "This is attempt " + (attempt.attempts() + 1) + ".");
      table.row(
          "  Held by",
          hold.holder() == null ? "a process that left no name" : hold.holder().describe());
      table.row("  Held since", Words.time(hold.since(), now));
      table.row(
          "  Lease ends", hold.endsAt() == null ? "It has ended." : Words.time(hold.endsAt(), now));
    } else if (attempt != null) {
      table.row("");
      table.row("Waiting attempt", "Nobody holds it. " + attemptsUsed(attempt));
    }
    if (attempt != null) {
      printRun(attempt, kind, now, table);
    }
    if (found.pending() != null) {
      table.row("");
      table.row(attempt == null ? "Pending" : "Pending follow-up", attemptsUsed(found.pending()));
      printRun(found.pending(), kind, now, table);
    }
    for (Letter letter : found.letters()) {
      table.row("");
      table.row("Dead letter", "It died after " + Words.count(letter.attempts(), "attempt") + ".");
      table.row("  Error", letter.error());
      table.row("  Died", Words.time(letter.diedAt(), now));
      if (letter.resumesAt() != null) {
        table.row("  Series", "The series has stopped. A redrive of this letter resumes it.");
      } else if (letter.isOfSeries()) {
        table.row("  Series", "A redrive of this letter is an extra run.");
      }
      printContent(letter.version(), letter.payload(), kind, table);
    }
  }

  private static void printRun(Run run, StoredKind kind, Instant now, TextTable table) {
    table.row("  Due", Words.time(run.dueAt(), now));
    switch (run.mark()) {
      case NEXT -> table.row("  Series", "This is the next run.");
      case REGULAR -> table.row("  Series", "This is a regular run.");
      case EXTRA -> table.row("  Series", "This is an extra run.");
      case NONE -> {}
    }
    printContent(run.version(), run.payload(), kind, table);
  }

  private static void printContent(
      long version, byte @Nullable [] stored, StoredKind kind, TextTable table) {
    if (version != Addition.NO_VERSION) {
      table.row("  Version", Long.toString(version));
    }
    CounterValue content = kind.contentOf(stored);
    if (kind.hasCounters()) {
      table.row("  Increments", Words.increments(content.increments().asMap()));
    }
    if (content.sequence() > 0) {
      table.row("  Sequence", Long.toString(content.sequence()));
    }
    table.row("  Payload", Words.payload(content.payload(), PAYLOAD_WIDTH));
  }

  private static String attemptsUsed(Run run) {
    return "It has used " + Words.count(run.attempts(), "attempt") + ".";
  }
}
