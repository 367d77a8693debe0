package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.store.Count;
import io.github.delayqueue.internal.store.Script;
import io.github.delayqueue.internal.store.ShardScripts;
import io.github.delayqueue.internal.store.WorkerState;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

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
  private final Supplier<ShardScripts> scripts;
  private final Settings settings;
  private final Runnable report = this::report;
  private final Map<Count, LongAdder> counts = new EnumMap<>(Count.class);
  private final Map<String, Supplier<WorkerState>> workers = new ConcurrentHashMap<>();
  private final Set<String> closedWorkers = ConcurrentHashMap.newKeySet();
  private volatile boolean isPlanned;
  private volatile boolean wasUsed;
  private volatile boolean isClosed;

  /** Queues of the same {@code client} share a thread. The scripts are those of any shard. */
  public Reporter(Object client, Supplier<ShardScripts> scripts, Settings settings) {
    this.client = client;
    this.scripts = scripts;
    this.settings = settings;
    Stream.of(Count.values()).forEach(kind -> counts.put(kind, new LongAdder()));
  }

  public void count(Count kind, int count) {
    if (count > 0 && settings.keepsHistory) {
      Objects.requireNonNull(counts.get(kind)).add(count);
      if (!isPlanned) {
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
      ReportThread.send(client, report, deadline);
    }
  }

  /** Sends what is left. */
  public void close(Deadline deadline) {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      isClosed = true;
    }
    if (wasUsed) {
      ReportThread.send(client, report, deadline);
    }
  }

  private synchronized void plan(long millis) {
    wasUsed = true;
    // This comes first, because the report clears it.
    isPlanned = true;
    if (!isClosed && !ReportThread.plan(client, report, millis)) {
      isPlanned = false;
    }
  }

  private void report() {
    isPlanned = false;
    if (!workers.isEmpty()) {
      plan(PACE_MILLIS);
    }
    long[] sums = counts.values().stream().mapToLong(LongAdder::sumThenReset).toArray();
    Map<String, String> states = new HashMap<>();
    workers.entrySet().stream()
        .limit(MOST_WORKERS)
        .forEach(worker -> states.put(worker.getKey(), worker.getValue().get().text()));
    for (String id : closedWorkers.stream().limit(MOST_WORKERS).toList()) {
      closedWorkers.remove(id);
      states.put(id, "");
    }
    if (!states.isEmpty() || LongStream.of(sums).sum() > 0) {
      send(sums, states);
    }
  }

  private void send(long[] sums, Map<String, String> states) {
    try {
      scripts
          .get()
          .runOnRoot(
              Script.REPORT,
              args -> {
                LongStream.of(sums).forEach(args::add);
                states.forEach((id, state) -> args.add(id).add(state));
              },
              Patience.ONE_TRY);
    } catch (RuntimeException e) {
      Log.LOGGER.debug("A report of workers and counts is dropped", e);
    }
  }
}
