package io.github.delayqueue.web;

import io.github.delayqueue.admin.Ids;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.internal.store.Position;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a queue's pending ids, by due time.
 *
 * @param waiting how many attempts wait apart from the pending ids, if any do
 */
record PendingPage(List<Row> rows, Pager pager, boolean hasCounters, @Nullable Long waiting) {
  record Row(String id, Url url, Moment due, int attempts, String preview) {}

  static Page of(Visit visit) {
    QueueSummary queue = visit.queue();
    Url url = visit.url.to("pending", "queue", "after");
    Position after = url.position("after");
    return Page.of(
        "pending",
        "Pending",
        visit.readQueue(
            PendingPage.class, url, stored -> read(stored, queue, url, after, visit.privacy)));
  }

  boolean hasRows() {
    return !rows.isEmpty();
  }

  private static PendingPage read(
      StoredQueue stored, QueueSummary queue, Url url, @Nullable Position after, Privacy privacy) {
    Instant now = queue.overview().now();
    long waiting = queue.overview().waitingAttempts();
    List<Ids.Preview> found = new Ids(stored).pendingAfter(after, Page.ROWS + 1);
    List<Row> rows =
        found.stream()
            .limit(Page.ROWS)
            .map(
                one ->
                    new Row(
                        Texts.of(one.position().id()),
                        url.to("id", "queue").withBytes("id", one.position().id()),
                        new Moment(one.dueAt(), now),
                        one.attempts(),
                        privacy.preview(stored.kind(), one.payload(), one.size())))
            .toList();
    String last = found.size() > Page.ROWS ? found.get(Page.ROWS - 1).position().cursor() : null;
    return new PendingPage(
        rows,
        Pager.of(url, "after", last),
        stored.kind().hasCounters(),
        waiting == 0 ? null : waiting);
  }
}
