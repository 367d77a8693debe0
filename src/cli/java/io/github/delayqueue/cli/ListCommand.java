package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.Message;
import io.github.delayqueue.MessagePage;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Groups;
import io.github.delayqueue.admin.Monitor;
import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredId;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Addition;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List a queue's pending ids by due time.")
final class ListCommand extends QueueCommand {
  private static final int PAYLOAD_WIDTH = 60;

  /** One pending id. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
  private record Row(
      String id,
      Instant dueAt,
      int attempts,
      long version,
      byte @Nullable [] payload,
      Map<String, Long> increments) {
    static Row of(Message message) {
      return new Row(
          message.id(),
          message.dueAt(),
          message.attempt() - 1,
          message.version().orElse(Addition.NO_VERSION),
          message.hasPayload() ? message.payload() : null,
          message.increments());
    }

    static Row of(StoredId stored) {
      Run run = stored.newest();
      String id = new String(stored.id(), UTF_8);
      return new Row(id, run.dueAt(), run.attempts(), run.version(), run.payload(), Map.of());
    }
  }

  @Option(names = "--group", paramLabel = "GROUP", description = "Only the ids of this group.")
  @Nullable String group;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most ids to list. The default is 100.")
  long limit = 100;

  @Option(names = "--all", description = "List every pending id, whatever the limit.")
  boolean all;

  @Override
  void run(StoredQueue queue, Context context) {
    if (limit < 1) {
      throw Failure.badInput("--limit must be 1 or more, but is " + limit + ".");
    }
    boolean hasCounters = queue.kind().hasCounters();
    // The size of a counter queue includes its frozen attempts, which no list has.
    long frozen = hasCounters ? queue.overview().waitingAttempts() : 0;
    long total =
        group == null
            ? Math.max(0, queue.api().size() - frozen)
            : new Groups(queue).countPending(group);
    Terminal terminal = context.terminal;
    if (context.options.json) {
      printJson(queue, total, context);
    } else if (total == 0) {
      terminal.print(group == null ? "No id is pending." : "No id of that group is pending.");
    } else {
      Instant now = queue.overview().now();
      try (TextTable table =
          TextTable.withHeader(
              terminal,
              "DUE",
              "",
              "ID",
              "ATTEMPTS",
              hasCounters ? "INCREMENTS" : "VERSION",
              "PAYLOAD")) {
        forEach(
            queue,
            total,
            context,
            row ->
                table.row(
                    row.dueAt(),
                    Words.relative(row.dueAt(), now),
                    row.id(),
                    row.attempts(),
                    hasCounters ? Words.increments(row.increments()) : versionOf(row),
                    Words.payload(row.payload(), PAYLOAD_WIDTH)));
      }
    }
    if (!all && total > limit) {
      terminal.flush();
      terminal.tell(
          "These are the first "
              + Words.number(limit)
              + " of "
              + Words.number(total)
              + ". For more, use --limit or --all.");
    }
    if (frozen > 0) {
      terminal.flush();
      terminal.tell(
          "This leaves out "
              + Words.count(frozen, "frozen attempt")
              + ". The commands \"show\" and \"export\" have them.");
    }
  }

  /** One document, written an id at a time. A line waits to learn whether a comma follows it. */
  private void printJson(StoredQueue queue, long total, Context context) {
    String head = json().with("total", total).toString();
    Deque<String> unprinted = new ArrayDeque<>();
    context.terminal.print(head.substring(0, head.length() - 1) + ",\"ids\":[");
    forEach(
        queue,
        total,
        context,
        row -> {
          if (!unprinted.isEmpty()) {
            context.terminal.print(unprinted.remove() + ",");
          }
          Json json =
              new Json()
                  .with("id", row.id())
                  .with("dueAt", row.dueAt())
                  .with("attempts", row.attempts())
                  .withVersion(row.version())
                  .withBytes("payload", row.payload())
                  .with("increments", queue.kind().hasCounters() ? row.increments() : null);
          unprinted.add(json.toString());
        });
    unprinted.forEach(context.terminal::print);
    context.terminal.print("]}");
  }

  private void forEach(StoredQueue queue, long total, Context context, Consumer<Row> action) {
    long left = all ? Long.MAX_VALUE : limit;
    if (group != null) {
      new Groups(queue).forEachPending(group, left, id -> action.accept(Row.of(id)));
      return;
    }
    Monitor.Progress progress = context.begin("Listing ids", Math.min(left, total));
    String cursor = null;
    do {
      int size = (int) Math.min(left, Checks.MAX_IDS_PER_COMMAND);
      MessagePage page = cursor == null ? queue.api().list(size) : queue.api().list(cursor, size);
      page.messages().stream().map(Row::of).forEach(action);
      left -= page.messages().size();
      progress.advance(page.messages().size());
      cursor = page.nextCursor().orElse(null);
    } while (cursor != null && left > 0);
  }

  private static String versionOf(Row row) {
    return row.version() == Addition.NO_VERSION ? "-" : Long.toString(row.version());
  }
}
