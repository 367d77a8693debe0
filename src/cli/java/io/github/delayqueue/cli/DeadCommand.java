package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.admin.LetterSelection;
import io.github.delayqueue.admin.LetterSelection.ErrorCount;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Top;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Letter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dead",
    description = "List a queue's dead letters, newest first, or count them by error.")
final class DeadCommand extends QueueCommand {
  private static final int ERROR_WIDTH = 160;

  @Option(
      names = "--by-error",
      description = "Count the letters of each error, the commonest first.")
  boolean byError;

  @Option(
      names = "--error",
      paramLabel = "TEXT",
      description = "Only letters whose error contains this text.")
  @Nullable String error;

  @Option(names = "--group", paramLabel = "GROUP", description = "Only the letters of this group.")
  @Nullable String group;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most rows to print, up to 10000. The default is 100.")
  int limit = 100;

  @Override
  void run(StoredQueue queue, Context context) {
    Checks.range(limit, 1, Top.MAX_ROWS, "--limit");
    LetterSelection letters = new LetterSelection(queue, List.of(), error, group);
    if (byError) {
      printErrors(letters.commonestErrors(limit), context);
    } else {
      printNewest(letters.newest(limit), queue.kind(), queue.overview().now(), context);
    }
  }

  static Json jsonOf(Letter letter, StoredKind kind) {
    return ExportFormat.withLetter(new Json().withBytes("id", letter.id()), letter, kind);
  }

  private static Json jsonOf(ErrorCount row) {
    return new Json()
        .with("error", row.newest().error())
        .with("count", row.count())
        .with("lastDiedAt", row.newest().diedAt());
  }

  private void printNewest(Top<Letter> top, StoredKind kind, Instant now, Context context) {
    if (context.options.json || top.total() == 0) {
      List<Json> letters = top.rows().stream().map(letter -> jsonOf(letter, kind)).toList();
      context.result(json().with("total", top.total()).with("letters", letters), List.of(none()));
      return;
    }
    try (TextTable table =
        TextTable.withHeader(
            context.terminal,
            "DIED",
            "",
            "ID",
            "ATTEMPTS",
            kind.hasCounters() ? "INCREMENTS" : null,
            "ERROR")) {
      for (Letter letter : top.rows()) {
        table.row(
            letter.diedAt(),
            Words.relative(letter.diedAt(), now),
            new String(letter.id(), UTF_8),
            letter.attempts(),
            kind.hasCounters()
                ? Words.increments(kind.contentOf(letter.payload()).increments().asMap())
                : null,
            Words.shorten(letter.error(), ERROR_WIDTH));
      }
    }
    tellRest(top.total() - top.rows().size(), context.terminal);
  }

  private void printErrors(Top<ErrorCount> top, Context context) {
    if (context.options.json || top.total() == 0) {
      List<Json> errors = top.rows().stream().map(DeadCommand::jsonOf).toList();
      context.result(json().with("total", top.total()).with("errors", errors), List.of(none()));
      return;
    }
    try (TextTable table =
        TextTable.withHeader(context.terminal, "LETTERS", "LAST DIED", "ERROR")) {
      top.rows()
          .forEach(row -> table.row(row.count(), row.newest().diedAt(), row.newest().error()));
    }
    tellRest(
        top.total() - top.rows().stream().mapToLong(ErrorCount::count).sum(), context.terminal);
  }

  private String none() {
    String place = group == null ? "" : " in that group";
    return error == null
        ? "There are no dead letters" + place + "."
        : "No dead letter" + place + " has that error.";
  }

  private static void tellRest(long rest, Terminal terminal) {
    if (rest > 0) {
      terminal.flush();
      terminal.tell(
          "This leaves out "
              + Words.count(rest, "letter")
              + ". For more, use --limit or --error, or export the queue.");
    }
  }
}
