package io.github.delayqueue.web;

import io.github.delayqueue.admin.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands around every page.
 *
 * @param here the page's URL without its notice
 * @param refreshMillis 0 if the page does not refresh itself
 */
record Frame(
    String base,
    String server,
    boolean allowsChanges,
    String title,
    Url here,
    @Nullable QueueSummary queue,
    List<Changes.Notice> notices,
    Moment readAt,
    int refreshMillis) {

  record Tab(String label, Url url, @Nullable Long count, boolean isCurrent) {}

  static Frame of(Visit visit, Page page, String server, List<Changes.Notice> notices) {
    boolean waits = visit.isIncomplete() || notices.stream().anyMatch(one -> one.step() != null);
    int interval = page.isLive() ? (int) Readings.INTERVAL.toMillis() : 0;
    return new Frame(
        visit.settings.basePath(),
        server,
        visit.settings.allowsChanges(),
        page.title(),
        visit.url.with("change", null),
        visit.knownQueue(),
        notices,
        new Moment(visit.readAt(), Instant.now()),
        waits ? 500 : interval);
  }

  boolean offersPause() {
    return allowsChanges && here.page().equals("queue");
  }

  List<Tab> tabs() {
    return queue == null
        ? List.of()
        : List.of(
            tab("Overview", "queue", null),
            tab("Pending", "pending", queue.stats().pending()),
            tab("Dead letters", "letters", queue.stats().dead()));
  }

  /** The age of the figures, if a reader would be wrong to take them as current. */
  @Nullable String lag() {
    Duration age = Duration.between(readAt.time(), readAt.now());
    return age.toSeconds() < 10 ? null : Words.duration(age);
  }

  private Tab tab(String label, String page, @Nullable Long count) {
    return new Tab(label, here.to(page, "queue"), count, here.page().equals(page));
  }
}
