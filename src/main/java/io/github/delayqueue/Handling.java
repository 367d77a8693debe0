package io.github.delayqueue;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One lease in a handler's hands: renewed while the handler runs, and settled by how it ends. */
final class Handling {
  static final long DEFAULT_MAX_MILLIS = TimeUnit.MINUTES.toMillis(10);
  private static final long SETTLE_RETRY_MILLIS = 100;

  private final Shards shards;
  private final Lease lease;
  private final long maxMillis;
  private final Deadline cap;
  private final Thread thread = Thread.currentThread();

  /** Whether the handler is running, which is the only time that we may interrupt it. */
  private boolean handling = true;

  private boolean cutOff;
  private volatile boolean abandoned;
  private volatile boolean done;

  /** Made on the thread that will run the handler. */
  Handling(Shards shards, Lease lease, long maxMillis) {
    this.shards = shards;
    this.lease = lease;
    this.maxMillis = maxMillis;
    cap = Deadline.afterMillis(maxMillis);
  }

  /** A timer for renewals. After its shutdown, a lease just runs out. */
  static ScheduledExecutorService newTimer(int threads, ThreadFactory factory) {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(threads, factory, new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    return timer;
  }

  /** Returns whether somebody else interrupted the thread, whose flag is clear. */
  boolean run(BatchHandler handler, ScheduledExecutorService timer) {
    long period = Math.max(1, shards.settings.leaseMillis / 3);
    Future<?> renewal =
        timer.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
    Future<?> limit =
        timer.schedule(
            () -> cutOff("a handler ran for over " + maxMillis + " ms"),
            maxMillis,
            TimeUnit.MILLISECONDS);
    try {
      Throwable failure = null;
      try {
        handler.handle(lease.batch());
      } catch (Throwable t) {
        failure = t;
      }
      boolean interrupted;
      synchronized (this) {
        handling = false;
        interrupted = (Thread.interrupted() || failure instanceof InterruptedException) && !cutOff;
      }
      if (failure != null && !abandoned) {
        shards.events.handlerFailed(lease.batch(), failure);
      }
      return settleThroughOutage(failure) || interrupted;
    } finally {
      done = true;
      renewal.cancel(false);
      limit.cancel(false);
    }
  }

  /** Returns whether the thread was interrupted. */
  private boolean settleThroughOutage(@Nullable Throwable failure) {
    Deadline expiry = Deadline.afterMillis(shards.settings.leaseMillis);
    boolean interrupted = false;
    for (boolean first = true; ; first = false) {
      try {
        // A repeat also answers false when the try before it went through.
        if (!settle(failure, () -> !abandoned) && first && !abandoned) {
          shards.events.leaseLost("a lease was reclaimed while its handler ran");
        }
        return interrupted;
      } catch (DelayQueueException e) {
        boolean cutShort = Thread.interrupted();
        interrupted |= cutShort;
        boolean over = abandoned || interrupted || expiry.passed() || shards.isClosed();
        if (!cutShort && (!e.isCurable() || over)) {
          shards.events.leaseLost("a lease could not be settled (" + e.getMessage() + ")");
          return interrupted;
        }
      }
      try {
        Thread.sleep(interrupted ? 0 : SETTLE_RETRY_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
  }

  private boolean settle(@Nullable Throwable failure, BooleanSupplier keepTrying) {
    if (failure == null) {
      return lease.ack(keepTrying);
    }
    if (failure instanceof PartialFailureException partial) {
      Map<String, Throwable> errors = partial.failures();
      if (Set.copyOf(lease.batch().ids()).containsAll(errors.keySet())) {
        return lease.settle(
            null,
            message ->
                errors.containsKey(message.id())
                    ? failed(message, errors.get(message.id()))
                    : Outcome.ACK,
            keepTrying);
      }
    }
    return lease.settle(null, message -> failed(message, failure), keepTrying);
  }

  /** A failure that our own shutdown caused costs no attempt. */
  private Outcome failed(Message message, @Nullable Throwable error) {
    return abandoned ? Outcome.RELEASE : lease.failed(message, error);
  }

  private void renew() {
    long millis = Math.min(shards.settings.leaseMillis, cap.remainingNanos() / 1_000_000);
    try {
      if (millis > 0 && !lease.extend(millis, () -> !done && !abandoned) && !abandoned) {
        cutOff("a handler lost its lease");
      }
    } catch (DelayQueueException e) {
      shards.events.ridingOut(e);
    }
  }

  /** Interrupts the handler once: its ids may be in other hands by now. */
  private synchronized void cutOff(String why) {
    if (handling && !cutOff) {
      cutOff = true;
      shards.events.leaseLost(why + " and is interrupted");
      thread.interrupt();
    }
  }

  /** The worker's time to close is nearly up. A handler that itself closes the worker goes on. */
  void abandon() {
    abandoned = !thread.equals(Thread.currentThread());
  }

  /** Gives back an abandoned batch, with one try. */
  void release() {
    try {
      if (abandoned) {
        lease.settle(null, message -> Outcome.RELEASE, () -> false);
      }
    } catch (DelayQueueException e) {
      shards.events.leaseLost("a lease could not be released (" + e.getMessage() + ")");
    }
  }
}
