package io.github.delayqueue.cli;

import io.github.delayqueue.Message;
import io.github.delayqueue.MessagePage;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Monitor;
import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Addition;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List a queue's pending ids by due time.")
final class ListCommand extends QueueCommand {
  private static final int PAYLOAD_WIDTH = 60;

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
    long total = queue.api().size();
    Terminal terminal = context.terminal;
    if (context.options.json) {
      printJson(queue, total, context);
    } else if (total == 0) {
      terminal.print("No id is pending.");
    } else {
      Instant now = queue.overview().now();
      try (TextTable table =
          TextTable.withHeader(terminal, "DUE", "", "ID", "ATTEMPTS", "VERSION", "PAYLOAD")) {
        forEach(
            queue,
            total,
            context,
            message ->
                table.row(
                    message.dueAt(),
                    Words.relative(message.dueAt(), now),
                    message.id(),
                    message.attempt() - 1,
                    message.version().isPresent()
                        ? Long.toString(message.version().getAsLong())
                        : "-",
                    Words.payload(payloadOf(message), PAYLOAD_WIDTH)));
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
        message -> {
          if (!unprinted.isEmpty()) {
            context.terminal.print(unprinted.remove() + ",");
          }
          Run run =
              new Run(
                  message.dueAt(),
                  message.attempt() - 1,
                  message.version().orElse(Addition.NO_VERSION),
                  payloadOf(message),
                  Run.Mark.NONE,
                  null,
                  false);
          unprinted.add(ExportFormat.withRun(new Json().with("id", message.id()), run).toString());
        });
    unprinted.forEach(context.terminal::print);
    context.terminal.print("]}");
  }

  private void forEach(StoredQueue queue, long total, Context context, Consumer<Message> action) {
    long left = all ? Long.MAX_VALUE : limit;
    Monitor.Progress progress = context.begin("Listing ids", Math.min(left, total));
    String cursor = null;
    do {
      int size = (int) Math.min(left, Checks.MAX_IDS_PER_COMMAND);
      MessagePage page = cursor == null ? queue.api().list(size) : queue.api().list(cursor, size);
      page.messages().forEach(action);
      left -= page.messages().size();
      progress.advance(page.messages().size());
      cursor = page.nextCursor().orElse(null);
    } while (cursor != null && left > 0);
  }

  private static byte @Nullable [] payloadOf(Message message) {
    return message.hasPayload() ? message.payload() : null;
  }
}
