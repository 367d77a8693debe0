package io.github.delayqueue.web;

import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Minute;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.internal.base.Log;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The list of queues, by name. Only the queues of one page are read.
 *
 * @param total how many queues there are, and {@code matches} how many of them the reader wants
 * @param otherPrefixes the key prefixes of queues that cannot be opened
 */
record QueuesPage(
    long total,
    long matches,
    String find,
    List<Row> rows,
    Pager pager,
    List<String> otherPrefixes) {

  /** A queue has a {@code summary} and an {@code hour}, or else a {@code problem}. */
  record Row(
      String name,
      Url url,
      State state,
      @Nullable QueueSummary summary,
      @Nullable Hour hour,
      @Nullable String problem) {}

  /** The paths of a small chart, on one scale. The failures stand on top of the acks. */
  record Hour(int width, String added, String acked, String ended, String description) {
    static Hour of(List<Minute> minutes) {
      Chart added = Chart.of("", "", minutes, 2, Minute::added);
      Chart acked = Chart.of("", "", minutes, 2, Minute::acked);
      Chart ended = Chart.of("", "", minutes, 2, one -> one.acked() + one.retried() + one.died());
      long top = Math.max(added.peak(), ended.peak());
      return new Hour(
          added.width(),
          added.path(top),
          acked.path(top),
          ended.path(top),
          String.format(
              Locale.ROOT,
              "In the last hour: %,d new, %,d acked, %,d failed",
              added.total(),
              acked.total(),
              ended.total() - acked.total()));
    }
  }

  private record Names(List<String> own, List<String> otherPrefixes) {}

  private record Rows(List<Row> rows) {}

  static Page of(Visit visit) {
    Names names = visit.count(Names.class, Url.HOME, QueuesPage::scan).value();
    if (names == null) {
      throw new Visit.NotYet();
    }
    String find = visit.url.text("find").orElse("");
    String after = visit.url.text("after").orElse("");
    String wanted = find.strip().toLowerCase(Locale.ROOT);
    List<String> matches =
        names.own().stream()
            .filter(name -> name.toLowerCase(Locale.ROOT).contains(wanted))
            .toList();
    List<String> rest = matches.stream().filter(name -> name.compareTo(after) > 0).toList();
    List<String> shown = rest.stream().limit(Page.ROWS).toList();
    Url key = visit.url.to("", "find", "after");
    Rows rows =
        visit.read(
            Rows.class,
            // A new queue need not wait for the end of the rest.
            key.with("names", Integer.toString(shown.hashCode())),
            queues ->
                new Rows(
                    shown.stream().flatMap(name -> rowOf(name, queues, visit.privacy)).toList()));
    Pager pager = Pager.of(key, "after", rest.size() > Page.ROWS ? shown.get(Page.ROWS - 1) : null);
    return Page.of(
        "queues",
        "Queues",
        new QueuesPage(
            names.own().size(), matches.size(), find, rows.rows(), pager, names.otherPrefixes()));
  }

  boolean hasQueues() {
    return total > 0;
  }

  boolean hasRows() {
    return !rows.isEmpty();
  }

  boolean isFiltered() {
    return matches < total;
  }

  private static Names scan(Queues queues) {
    String prefix = queues.source().keyPrefix();
    NavigableSet<Catalog.QueueName> found = queues.scan();
    return new Names(
        found.stream()
            .filter(one -> one.keyPrefix().equals(prefix))
            .map(Catalog.QueueName::name)
            .toList(),
        found.stream()
            .map(Catalog.QueueName::keyPrefix)
            .filter(other -> !other.equals(prefix))
            .distinct()
            .limit(5)
            .map(Log::quote)
            .toList());
  }

  /** One broken queue must not hide the others. One that was just deleted is not broken. */
  private static Stream<Row> rowOf(String name, Queues queues, Privacy privacy) {
    try {
      return queues.withQueue(name, queue -> Stream.of(rowOf(queue, privacy)));
    } catch (RuntimeException e) {
      Failure failure = queues.source().explain(e);
      if (failure.kind == Failure.Kind.TRY_AGAIN) {
        throw failure;
      } else if (failure.kind == Failure.Kind.NOT_FOUND) {
        return Stream.empty();
      }
      String problem = Objects.toString(failure.getMessage());
      return Stream.of(
          new Row(Texts.of(name), Url.of("queue", name), State.UNREADABLE, null, null, problem));
    }
  }

  private static Row rowOf(StoredQueue queue, Privacy privacy) {
    QueueSummary summary = QueueSummary.of(queue, privacy);
    return new Row(
        summary.name(), summary.url(), summary.state(), summary, Hour.of(queue.history(60)), null);
  }
}
