package io.github.delayqueue.model;

import io.github.delayqueue.Message;
import java.util.List;

/** The batches that the manual allows a consumer to get next. There are none if it gets nothing. */
record Offer(List<List<Entry>> batches) {
  boolean isEmpty() {
    return batches.isEmpty();
  }

  List<String> ids() {
    return batches.stream().flatMap(List::stream).map(run -> run.id).distinct().toList();
  }

  /** The batch that has the ids of these messages, or else one to report the difference with. */
  List<Entry> closestTo(List<Message> messages) {
    List<String> ids = messages.stream().map(Message::id).toList();
    return batches.stream()
        .filter(batch -> batch.stream().map(run -> run.id).toList().equals(ids))
        .findFirst()
        .orElse(isEmpty() ? List.of() : batches.get(0));
  }
}
