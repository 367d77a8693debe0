package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.store.Count;
import io.github.delayqueue.internal.store.ReportStore;
import io.github.delayqueue.internal.store.WorkerState;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells Redis of this object's workers and counts, for the tool and its dashboard. It is best
 * effort: a report that fails is dropped, and no caller or listener hears of it.
 */
public final class Reporter {
  private static final long PACE_MILLIS = 10_000;

  /** A new worker's first claim has created the queue by then. */
  private static final long FIRST_REPORT_MILLIS = 1000;

  /** As many as report.lua lists. */
  private static final int MOST_WORKERS = 500;

  private final Object client;
  private final ReportStore store;
  private final Settings settings;
  private final Runnable report = this::report;
  private final Map<Count, LongAdder> counts = new EnumMap<>(Count.class);
  private final Map<String, Supplier<WorkerState>> workers = new ConcurrentHashMap<>();
  private final Set<String> closedWorkers = ConcurrentHashMap.newKeySet();

  /** Completes when the next report is due. The JDK times it, so no thread of ours has to wait. */
  private volatile CompletableFuture<Void> timer = CompletableFuture.completedFuture(null);

  /** Set once a report has been planned. */
  private @Nullable Deadline due;

  private boolean isClosed;

  /** Queues of the same {@code client} share a thread. */
  public Reporter(Object client, ReportStore store, Settings settings) {
    this.client = client;
    this.store = store;
    this.settings = settings;
    Stream.of(Count.values()).forEach(kind -> counts.put(kind, new LongAdder()));
  }

  public void count(Count kind, int count) {
    if (count > 0 && settings.keepsHistory) {
      Objects.requireNonNull(counts.get(kind)).add(count);
      if (timer.isDone()) {
        plan(PACE_MILLIS);
      }
    }
  }

  /** Returns the id for {@link #removeWorker}. */
  public String addWorker(Supplier<WorkerState> state) {
    String id = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    if (settings.reportsWorkers) {
      workers.put(id, state);
      plan(FIRST_REPORT_MILLIS);
    }
    return id;
  }

  public void removeWorker(String id, Deadline deadline) {
    if (workers.remove(id) != null) {
      closedWorkers.add(id);
      ReportThread.submitAndWait(client, report, deadline);
    }
  }

  /** Sends what is left. */
  public void close(Deadline deadline) {
    synchronized (this) {
      boolean mayHaveNews = !isClosed && due != null;
      isClosed = true;
      timer.cancel(false);
      if (!mayHaveNews) {
        return;
      }
    }
    ReportThread.submitAndWait(client, report, deadline);
  }

  /** Sees to it that a report begins within that time. */
  private synchronized void plan(long millis) {
    Deadline wanted = Deadline.afterMillis(millis);
    if (isClosed
        || (!timer.isDone() && due != null && due.remainingNanos() <= wanted.remainingNanos())) {
      return;
    }
    timer.cancel(false);
    due = wanted;
    CompletableFuture<Void> next = new CompletableFuture<>();
    CompletableFuture<Void> unused = next.thenRun(this::begin);
    try {
      timer = next.completeOnTimeout(null, millis, TimeUnit.MILLISECONDS);
    } catch (OutOfMemoryError noThread) {
      // The next count tries again.
    }
  }

  /** The timer may have fired just before a close, which must leave no thread behind. */
  private synchronized void begin() {
    if (isClosed) {
      return;
    }
    if (ReportThread.submit(client, report) == null || !workers.isEmpty()) {
      plan(PACE_MILLIS);
    }
  }

  private void report() {
    List<Long> sums = counts.values().stream().map(LongAdder::sumThenReset).toList();
    Map<String, String> states = new HashMap<>();
    workers.entrySet().stream()
        .limit(MOST_WORKERS)
        .forEach(worker -> states.put(worker.getKey(), worker.getValue().get().text()));
    for (String id : closedWorkers.stream().limit(MOST_WORKERS).toList()) {
      closedWorkers.remove(id);
      states.put(id, "");
    }
    try {
      if (!states.isEmpty() || sums.stream().anyMatch(sum -> sum > 0)) {
        store.write(sums, states);
      }
    } catch (RuntimeException e) {
      Log.LOGGER.debug("A report of workers and counts is dropped", e);
    }
  }
}
