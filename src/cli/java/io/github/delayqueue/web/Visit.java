package io.github.delayqueue.web;

import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.web.Readings.Cost;
import io.github.delayqueue.web.Readings.Latest;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request for a page, and what it has read so far. */
final class Visit {
  /** The page cannot be shown until a reading has ended. */
  static final class NotYet extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  final Url url;
  final DashboardSettings settings;
  final Privacy privacy;
  private final Readings readings;
  private final Deadline deadline = Deadline.afterMillis(500);
  private Instant readAt = Instant.now();
  private boolean isIncomplete;
  private @Nullable QueueSummary queue;

  Visit(Url url, DashboardSettings settings, Readings readings) {
    this.url = url;
    this.settings = settings;
    this.readings = readings;
    privacy = new Privacy(settings.hidesPayloads());
  }

  /** The queue that the URL names. The page then has that queue's heading and tabs. */
  QueueSummary queue() {
    if (queue == null) {
      queue =
          readQueue(
              QueueSummary.class, url.to("", "queue"), stored -> QueueSummary.of(stored, privacy));
    }
    return queue;
  }

  /** The {@code key} must have every parameter that the reading depends on. */
  <T> T read(Class<T> type, Url key, Function<Queues, T> read) {
    Latest<T> latest = latest(new Readings.Key<>(type, key, Cost.FIXED), read, deadline);
    if (latest.value() == null) {
      throw new NotYet();
    } else if (latest.readAt().isBefore(readAt)) {
      readAt = latest.readAt();
    }
    return latest.value();
  }

  <T> T readQueue(Class<T> type, Url key, Function<StoredQueue, T> read) {
    String name = key.queue();
    return read(type, key, queues -> queues.withQueue(name, read));
  }

  /** For a reading that may take long, and that the page can do without. */
  <T> Latest<T> count(Class<T> type, Url key, Function<Queues, T> read) {
    return latest(new Readings.Key<>(type, key, Cost.GROWING), read, deadline.within(250));
  }

  <T> Latest<T> countQueue(Class<T> type, Url key, Function<StoredQueue, T> read) {
    String name = key.queue();
    return count(type, key, queues -> queues.withQueue(name, read));
  }

  /** The queue, if the page has asked for it. */
  @Nullable QueueSummary knownQueue() {
    return queue;
  }

  /** The time of the oldest reading, counts aside. */
  Instant readAt() {
    return readAt;
  }

  /** Whether something on the page is still being read. */
  boolean isIncomplete() {
    return isIncomplete;
  }

  private <T> Latest<T> latest(Readings.Key<T> key, Function<Queues, T> read, Deadline until) {
    Latest<T> latest = readings.get(key, read, until);
    isIncomplete |= latest.step() != null;
    return latest;
  }
}
