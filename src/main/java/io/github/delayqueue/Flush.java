package io.github.delayqueue;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** Makes everything pending due, and helps to handle it until the queue is empty. */
final class Flush {
  private static final long CHECK_MILLIS = 100;

  private final QueueCore core;
  private final Shards shards;
  private final long offsetMillis;
  private final Deadline deadline;

  Flush(QueueCore core, long offsetMillis, Deadline deadline) {
    this.core = core;
    this.shards = core.shards;
    this.offsetMillis = offsetMillis;
    this.deadline = deadline;
  }

  boolean run(BatchHandler handler) throws InterruptedException {
    Set<Thread> renewers = ConcurrentHashMap.newKeySet();
    ScheduledExecutorService timer = Handling.newTimer(1, Threads.daemons("renewer", renewers));
    try {
      core.writer.awaitAccepted();
      for (boolean first = true; ; first = false) {
        QueueStats stats = shards.stats(offsetMillis);
        if (stats.pending() + stats.inFlight() == 0) {
          return true;
        } else if (!first && deadline.passed()) {
          return false;
        }
        // What fails during the flush keeps its backoff, or it would burn its attempts in a moment.
        if (stats.due() < stats.pending() && !makeDue(first)) {
          return false;
        }
        handleDue(handler, timer);
      }
    } catch (DelayQueueException e) {
      Threads.checkInterrupt();
      throw e;
    } finally {
      timer.shutdown();
      Threads.join(renewers, deadline);
    }
  }

  /** Returns false if the lock stayed held until the deadline. */
  private boolean makeDue(boolean inBackoffToo) throws InterruptedException {
    Optional<RedisLock.Handle> handle = shards.lock.await(deadline);
    if (handle.isEmpty()) {
      return false;
    }
    try (RedisLock.Handle held = handle.get()) {
      Runnable keepLock = shards.keeper(held);
      shards.sum(
          store -> {
            long skipped = 0;
            do {
              keepLock.run();
              skipped = store.makeDue(offsetMillis, inBackoffToo, skipped);
            } while (skipped >= 0 && !deadline.passed());
            return 0;
          });
    }
    return true;
  }

  private void handleDue(BatchHandler handler, ScheduledExecutorService timer)
      throws InterruptedException {
    Look.Request request = new Look.Request(Look.Mode.CLAIM, offsetMillis, 0);
    Batch batch = core.dequeuer.await(request, deadline.within(CHECK_MILLIS), true, () -> false);
    while (!batch.isEmpty()) {
      Lease lease = new Lease(shards, batch, offsetMillis);
      if (new Handling(shards, lease, Handling.DEFAULT_MAX_MILLIS).run(handler, timer)) {
        throw new InterruptedException();
      }
      batch = deadline.passed() ? Batch.EMPTY : core.dequeuer.now(Look.Mode.CLAIM, offsetMillis);
    }
  }
}
