package io.github.delayqueue.model;

import io.github.delayqueue.Message;
import java.time.Instant;
import java.util.List;

/** What a message shows, in a form that the model can give too. */
record Seen(String id, Content content, Instant due, int attempt, Instant firstDue) {
  static Seen of(Message message) {
    Content content =
        new Content(
            message.hasPayload() ? message.text() : null,
            message.version().orElse(Content.NO_VERSION),
            new Sums(message.increments()));
    return new Seen(
        message.id(), content, message.dueAt(), message.attempt(), message.firstDueAt());
  }

  /** For a message that nobody was handed. */
  static Seen ofRead(Message message) {
    Trial.expect("the sequence of a read of " + message.id(), message.sequence(), 0L);
    return of(message);
  }

  static List<Seen> ofReads(List<Message> messages) {
    return messages.stream().map(Seen::ofRead).toList();
  }

  static List<Seen> of(List<Message> messages) {
    return messages.stream().map(Seen::of).toList();
  }

  static List<Seen> ofRuns(List<Entry> runs) {
    return runs.stream().map(Entry::seen).toList();
  }

  static List<Seen> ofAttempts(List<Attempt> attempts) {
    return attempts.stream().map(attempt -> attempt.seen).toList();
  }

  Seen with(Content other) {
    return new Seen(id, other, due, attempt, firstDue);
  }

  @Override
  public String toString() {
    return "%s=%s at %s #%d first %s"
        .formatted(id, content, Minutes.text(due), attempt, Minutes.text(firstDue));
  }
}
