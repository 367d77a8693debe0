package io.github.delayqueue.micrometer;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.QueueStats;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Lets the gauges of a scrape share one call, since Micrometer marks no scrape's start or end. */
final class RecentStats {
  private static final long KEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final DelayQueue queue;
  private final ReentrantLock lock = new ReentrantLock();
  private long staleAt = System.nanoTime();

  /** Null after a failure, which is kept too, so that a scrape waits for a dead server once. */
  private @Nullable QueueStats stats;

  RecentStats(DelayQueue queue) {
    this.queue = queue;
  }

  double read(ToDoubleFunction<QueueStats> value) {
    lock.lock();
    try {
      if (System.nanoTime() - staleAt >= 0) {
        stats = fetch();
        staleAt = System.nanoTime() + KEEP_NANOS;
      }
      return stats == null ? Double.NaN : value.applyAsDouble(stats);
    } finally {
      lock.unlock();
    }
  }

  private @Nullable QueueStats fetch() {
    try {
      return queue.stats();
    } catch (DelayQueueException | IllegalStateException downOrClosed) {
      return null;
    }
  }
}
