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
            message.version().orElse(Content.NO_VERSION));
    return new Seen(
        message.id(), content, message.dueAt(), message.attempt(), message.firstDueAt());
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

  Seen withPayload(String payload) {
    return new Seen(id, new Content(payload, content.version()), due, attempt, firstDue);
  }

  @Override
  public String toString() {
    return "%s=%s at %s #%d first %s"
        .formatted(id, content, Minutes.text(due), attempt, Minutes.text(firstDue));
  }
}
