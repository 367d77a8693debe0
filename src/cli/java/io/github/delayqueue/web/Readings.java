package io.github.delayqueue.web;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.internal.base.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads Redis for all tabs together, and only while somebody asks. A reading has one run at a time,
 * and rests after it. A request waits a short time for a run, and then takes the result of the run
 * before, or none. So the cost does not grow with the tabs, and no page waits for a slow Redis.
 */
final class Readings implements AutoCloseable {
  /** How often a page asks again, and the shortest rest. */
  static final Duration INTERVAL = Duration.ofSeconds(3);

  /** A page needs up to four, so this serves two dozen tabs that all show something else. */
  private static final int MAX_READINGS = 96;

  /** How the work of a reading grows. */
  enum Cost {
    /** A few scripts for each shard. */
    FIXED,
    /** A pass over all keys, groups or letters. It rests ten times as long as it took. */
    GROWING
  }

  /** The {@code url} tells apart the readings of one type. */
  record Key<T>(Class<T> type, Url url, Cost cost) {}

  /**
   * What is known of a reading.
   *
   * @param value null until a run has ended
   * @param step null unless a run is going on
   */
  record Latest<T>(@Nullable T value, Instant readAt, Meter.@Nullable Step step) {}

  private final Source source;
  private final ExecutorService fixed = Pools.of("read", 3, MAX_READINGS);
  private final ExecutorService growing = Pools.of("count", 2, MAX_READINGS);

  /** The one that was asked for longest ago comes first. */
  private final Map<Key<?>, Reading> readings = new LinkedHashMap<>(16, 0.75f, true);

  Readings(Source source) {
    this.source = source;
  }

  /** Throws the failure of the last run, if it had one. */
  <T> Latest<T> get(Key<T> key, Function<Queues, T> read, Deadline deadline) {
    return readingOf(key).get(key, read, deadline);
  }

  /** Makes the next request see a change. No change adds a queue, so their list stays. */
  synchronized void forget(String queue) {
    readings
        .keySet()
        .removeIf(
            key ->
                key.url().has("queue") ? key.url().has("queue", queue) : key.cost() == Cost.FIXED);
  }

  @Override
  public void close() {
    fixed.shutdownNow();
    growing.shutdownNow();
  }

  private synchronized Reading readingOf(Key<?> key) {
    Reading reading = readings.computeIfAbsent(key, absent -> new Reading());
    // One that is running stays, or its page would start it again and again. The pools bound those.
    Iterator<Reading> oldest = readings.values().iterator();
    while (readings.size() > MAX_READINGS && oldest.hasNext()) {
      Reading next = oldest.next();
      if (!next.equals(reading) && !next.isRunning()) {
        oldest.remove();
      }
    }
    return reading;
  }

  private final class Reading {
    /** A value or a {@link Failure}. */
    private @Nullable Object result;

    private Instant readAt = Instant.now();
    private Deadline rest = Deadline.afterMillis(0);
    private @Nullable Meter running;

    synchronized <T> Latest<T> get(Key<T> key, Function<Queues, T> read, Deadline deadline) {
      try {
        if (running == null && rest.passed()) {
          Meter meter = new Meter(source::warn);
          (key.cost() == Cost.FIXED ? fixed : growing).execute(() -> run(key.cost(), read, meter));
          running = meter;
        }
        while (running != null && !deadline.passed()) {
          TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
        }
      } catch (RejectedExecutionException e) {
        throw new Failure(Failure.Kind.TRY_AGAIN, "Too many pages are waiting for Redis.");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      if (result instanceof Failure failure) {
        throw failure;
      }
      return new Latest<>(key.type().cast(result), readAt, running == null ? null : running.step());
    }

    synchronized boolean isRunning() {
      return running != null;
    }

    private void run(Cost cost, Function<Queues, ?> read, Meter meter) {
      long start = System.nanoTime();
      try {
        Object value = read.apply(new Queues(source, meter));
        long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        end(value, cost == Cost.GROWING ? 10 * took : 0);
      } catch (RuntimeException | Error e) {
        end(source.explain(e), 0);
      }
    }

    private synchronized void end(Object outcome, long restMillis) {
      result = outcome;
      readAt = Instant.now();
      rest = Deadline.afterMillis(Math.max(INTERVAL.toMillis(), restMillis));
      running = null;
      notifyAll();
    }
  }
}
