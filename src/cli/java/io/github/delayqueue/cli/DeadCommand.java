package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Checks;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** It reads every letter, because version 0.1.0 does not list its letters by time. */
@Command(
    name = "dead",
    description = "List a queue's dead letters, newest first, or count them by error.")
final class DeadCommand extends QueueCommand {
  /** The most letters or errors to keep in memory. */
  private static final int MAX_ROWS = 10_000;

  private static final int ERROR_WIDTH = 160;
  private static final Comparator<StoredLetter> OLDEST_FIRST =
      Comparator.comparing(StoredLetter::diedAt).thenComparingLong(StoredLetter::token);

  /** The letters that have one error. */
  private record Group(long count, StoredLetter newest) {
    Group plus(Group other) {
      return new Group(
          count + other.count, Collections.max(List.of(newest, other.newest), OLDEST_FIRST));
    }
  }

  @Option(
      names = "--by-error",
      description = "Count the letters of each error, the commonest first.")
  boolean byError;

  @Option(
      names = "--error",
      paramLabel = "TEXT",
      description = "Only letters whose error contains this text.")
  @Nullable String error;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most rows to print, up to 10000. The default is 100.")
  int limit = 100;

  @Override
  void run(StoredQueue queue, Context context) {
    Checks.range(limit, 1, MAX_ROWS, "--limit");
    LetterSelection letters = new LetterSelection(queue, List.of(), error);
    Progress progress = context.progress("Reading dead letters", queue.api.stats().dead());
    if (byError) {
      printGroups(letters, progress, context);
    } else {
      printNewest(letters, progress, new Overview(queue).now, context);
    }
  }

  static Json jsonOf(StoredLetter letter) {
    return ExportFormat.withLetter(new Json().withBytes("id", letter.id()), letter);
  }

  private void printNewest(
      LetterSelection letters, Progress progress, Instant now, Context context) {
    PriorityQueue<StoredLetter> kept = new PriorityQueue<>(OLDEST_FIRST);
    long total =
        letters.forEachPage(
            progress,
            (shard, page) -> {
              kept.addAll(page);
              while (kept.size() > limit) {
                kept.remove();
              }
            });
    List<StoredLetter> newest = kept.stream().sorted(OLDEST_FIRST.reversed()).toList();
    if (context.options.json || total == 0) {
      context.result(
          json()
              .with("total", total)
              .with("letters", newest.stream().map(DeadCommand::jsonOf).toList()),
          List.of(none()));
      return;
    }
    try (TextTable table =
        TextTable.withHeader(context.terminal, "DIED", "", "ID", "ATTEMPTS", "ERROR")) {
      for (StoredLetter letter : newest) {
        table.row(
            letter.diedAt(),
            Words.relative(letter.diedAt(), now),
            new String(letter.id(), UTF_8),
            letter.attempts(),
            Words.shorten(letter.error(), ERROR_WIDTH));
      }
    }
    tellRest(total - newest.size(), context.terminal);
  }

  private void printGroups(LetterSelection letters, Progress progress, Context context) {
    Map<String, Group> groups = new HashMap<>();
    long total =
        letters.forEachPage(
            progress,
            (shard, page) ->
                page.stream()
                    .filter(
                        letter -> groups.size() < MAX_ROWS || groups.containsKey(letter.error()))
                    .forEach(
                        letter -> groups.merge(letter.error(), new Group(1, letter), Group::plus)));
    List<Group> commonest =
        groups.values().stream()
            .sorted(
                Comparator.comparingLong(Group::count)
                    .thenComparing(Group::newest, OLDEST_FIRST)
                    .reversed())
            .limit(limit)
            .toList();
    if (context.options.json || total == 0) {
      List<Json> errors =
          commonest.stream()
              .map(
                  group ->
                      new Json()
                          .with("error", group.newest().error())
                          .with("count", group.count())
                          .with("lastDiedAt", group.newest().diedAt()))
              .toList();
      context.result(json().with("total", total).with("errors", errors), List.of(none()));
      return;
    }
    try (TextTable table =
        TextTable.withHeader(context.terminal, "LETTERS", "LAST DIED", "ERROR")) {
      commonest.forEach(
          group -> table.row(group.count(), group.newest().diedAt(), group.newest().error()));
    }
    tellRest(total - commonest.stream().mapToLong(Group::count).sum(), context.terminal);
  }

  private String none() {
    return error == null ? "There are no dead letters." : "No dead letter has that error.";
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
