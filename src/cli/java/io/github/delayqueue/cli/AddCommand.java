package io.github.delayqueue.cli;

import io.github.delayqueue.Item;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Tally;
import io.github.delayqueue.admin.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "add",
    description =
        "Add ids. One that is already pending keeps its due time, and takes the new payload.")
final class AddCommand extends QueueCommand {
  private static final Pattern INCREMENT = Pattern.compile("(?s)(.+)=([+-]?\\d{1,18})");

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "The ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--after",
      paramLabel = "DURATION",
      description = "Due after this time, such as 30s, 5m or 1h30m. The default is now.")
  @Nullable Duration after;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "Due at this time, such as 2030-01-31T09:00:00Z.")
  @Nullable Instant at;

  @Option(names = "--payload", paramLabel = "TEXT", description = "The payload.")
  @Nullable String payload;

  @Option(names = "--version", paramLabel = "N", description = "The version.")
  @Nullable Long version;

  @Option(
      names = "--increment",
      paramLabel = "NAME=AMOUNT",
      description = "An increment for a counter queue, such as views=3. Repeat it for more names.")
  List<String> increments = new ArrayList<>();

  @Override
  void run(StoredQueue queue, Context context) {
    if (after != null && at != null) {
      throw Failure.badInput("Give only one of --after and --at.");
    }
    Tally tally = queue.add(ids.stream().distinct().map(this::itemOf).toList());
    List<String> sentences = new ArrayList<>();
    sentences.add("Added " + Words.count(tally.added(), "id") + ".");
    if (tally.merged() > 0) {
      sentences.add(
          "Kept the due time of "
              + Words.count(tally.merged(), "id")
              + " that the queue already had.");
    }
    if (tally.stale() > 0) {
      sentences.add(
          "Ignored "
              + Words.count(tally.stale(), "id")
              + ", because the queue knows that version or a newer one.");
    }
    context.result(json().withTally(tally), sentences);
  }

  private Item itemOf(String id) {
    Item item =
        at != null
            ? Item.of(id).at(at)
            : Item.of(id).after(Objects.requireNonNullElse(after, Duration.ZERO));
    if (payload != null) {
      item = item.withPayload(payload);
    }
    for (String increment : increments) {
      Matcher parts = INCREMENT.matcher(increment);
      if (!parts.matches()) {
        throw Failure.badInput(
            "--increment needs a name and a whole number within 2^53 of zero, as in views=3, but is "
                + Parsing.quote(increment)
                + ".");
      }
      item = item.increment(parts.group(1), Long.parseLong(parts.group(2)));
    }
    return version == null ? item : item.withVersion(version);
  }
}
