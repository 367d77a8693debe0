package io.github.delayqueue;

import java.time.Duration;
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

  /**
   * Only a pass before any handling cuts a backoff short, or a failing id would burn its attempts
   * at once.
   */
  private boolean inBackoffToo = true;

  private Deadline nextPass = Deadline.afterMillis(0);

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
      return flushThroughOutage(handler, timer);
    } finally {
      timer.shutdown();
      Threads.join(renewers, deadline);
    }
  }

  private boolean flushThroughOutage(BatchHandler handler, ScheduledExecutorService timer)
      throws InterruptedException {
    for (boolean firstRound = true; ; firstRound = false) {
      try {
        QueueStats stats = shards.stats(offsetMillis);
        if (stats.pending() + stats.inFlight() == 0) {
          return true;
        } else if (!firstRound && deadline.passed()) {
          return false;
        } else if (stats.due() < stats.pending() && nextPass.passed() && !makeDue()) {
          return false;
        }
        inBackoffToo = false;
        handleDue(handler, timer);
      } catch (DelayQueueException e) {
        Threads.checkInterrupt();
        if (!e.isCurable() || deadline.passed()) {
          throw e;
        }
        shards.events.ridingOut(e);
      }
    }
  }

  /** Returns false if the lock stayed held until the deadline. */
  private boolean makeDue() throws InterruptedException {
    Optional<RedisLock.Handle> handle = shards.lock.await(deadline, true);
    long start = System.nanoTime();
    if (handle.isEmpty()) {
      return false;
    }
    try (RedisLock.Handle held = handle.get()) {
      LockedWork locked = new LockedWork(shards, held);
      shards.sum(
          store -> {
            long skipped = 0;
            do {
              locked.keepLock();
              skipped = store.makeDue(offsetMillis, inBackoffToo, skipped);
            } while (skipped >= 0 && !deadline.passed());
            return 0;
          });
    }
    // Ids in backoff are passed over again and again, which must leave the workers most of the
    // time.
    nextPass = Deadline.after(Duration.ofNanos(4 * (System.nanoTime() - start)));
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
