package io.github.delayqueue.web;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Groups;
import io.github.delayqueue.admin.Minute;
import io.github.delayqueue.admin.Overview;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Top;
import io.github.delayqueue.admin.WorkerReport;
import io.github.delayqueue.web.Readings.Latest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The overview of one queue.
 *
 * @param groups null if the queue has none, or if they cannot be read
 */
record QueuePage(
    boolean isDay,
    Url hourUrl,
    Url dayUrl,
    Activity activity,
    List<DueBar> dueBars,
    Workers workers,
    @Nullable Latest<GroupList> groups,
    @Nullable String groupsProblem) {
  private static final int GROUP_ROWS = 10;

  /** The adds that made a new entry, those that joined one, and those that were dropped. */
  record Activity(List<Chart> charts, long added, long merged, long stale) {
    static Activity of(List<Minute> minutes, int perBar) {
      return new Activity(
          List.of(
              Chart.of("Adds", "adds", minutes, perBar, m -> m.added() + m.merged() + m.stale()),
              Chart.of("Acks", "good", minutes, perBar, Minute::acked),
              Chart.of("Failures", "warn", minutes, perBar, m -> m.retried() + m.died()),
              Chart.of("Deaths", "bad", minutes, perBar, Minute::died)),
          minutes.stream().mapToLong(Minute::added).sum(),
          minutes.stream().mapToLong(Minute::merged).sum(),
          minutes.stream().mapToLong(Minute::stale).sum());
    }

    long reports() {
      return added + merged + stale;
    }

    @Nullable String reportsPerWrite() {
      return added == 0 ? null : String.format(Locale.ROOT, "%,.1f", (double) reports() / added);
    }
  }

  record DueBar(String label, long count, int percent) {}

  record Workers(long total, List<WorkerRow> rows) {
    boolean hasRows() {
      return total > 0;
    }

    boolean isCut() {
      return total > rows.size();
    }
  }

  record WorkerRow(WorkerReport report) {
    String pid() {
      return Long.toString(report.process().pid());
    }

    @Nullable Duration linger() {
      return report.linger().isZero() ? null : report.linger();
    }

    Duration age() {
      return Duration.ofSeconds(Math.max(1, report.age().toSeconds()));
    }
  }

  record GroupList(long total, List<GroupRow> rows) {
    boolean hasRows() {
      return total > 0;
    }
  }

  record GroupRow(String name, Url letters, Groups.Counts counts) {
    @Nullable String limit() {
      Groups.Limit limit = counts.heldBackBy();
      if (limit == null) {
        return null;
      }
      return limit == Groups.Limit.RATE ? "Rate limit" : "In-flight limit";
    }
  }

  static Page of(Visit visit) {
    QueueSummary queue = visit.queue();
    Url url = queue.url();
    Url dayUrl = url.with("range", "day");
    boolean isDay = visit.url.has("range", "day");
    Activity activity =
        visit.readQueue(
            Activity.class,
            isDay ? dayUrl : url,
            stored -> Activity.of(stored.history(isDay ? 1440 : 60), isDay ? 20 : 1));
    Workers workers =
        visit.readQueue(
            Workers.class,
            url,
            stored -> {
              List<WorkerReport> all = stored.workers();
              return new Workers(
                  all.size(), all.stream().limit(Page.ROWS).map(WorkerRow::new).toList());
            });
    Latest<GroupList> groups = null;
    String groupsProblem = null;
    try {
      if (queue.hasGroups()) {
        groups = visit.countQueue(GroupList.class, url, stored -> groupsOf(stored, url));
      }
    } catch (Failure e) {
      // Groups need one more command than the rest, which the ACL may lack.
      groupsProblem = e.getMessage();
    }
    return Page.of(
        "queue",
        queue.state().word,
        new QueuePage(
            isDay,
            url,
            dayUrl,
            activity,
            barsOf(queue.overview()),
            workers,
            groups,
            groupsProblem));
  }

  private static List<DueBar> barsOf(Overview overview) {
    int bars = Overview.HORIZONS.size() + 1;
    long longest = Math.max(1, IntStream.range(0, bars).mapToLong(overview::dueIn).max().orElse(0));
    return IntStream.range(0, bars)
        .mapToObj(
            bar ->
                new DueBar(
                    Overview.labelOf(bar),
                    overview.dueIn(bar),
                    (int) Math.ceil(100.0 * overview.dueIn(bar) / longest)))
        .toList();
  }

  private static GroupList groupsOf(StoredQueue stored, Url queue) {
    Top<Groups.Counts> top = new Groups(stored).busiest(GROUP_ROWS);
    Url letters = queue.to("letters", "queue");
    return new GroupList(
        top.total(),
        top.rows().stream()
            .map(one -> new GroupRow(Texts.of(one.name()), letters.with("group", one.name()), one))
            .toList());
  }
}
