package io.github.delayqueue.internal.work;

import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The thread that runs the user's code for one call, and why it has been told to stop. */
final class HandlerThread {
  /** Only the first reason interrupts the handler, but a close overrides the others. */
  enum StopReason {
    NONE,
    TIME_LIMIT,
    LOST_LEASE,
    /** The worker's time to close is nearly up, and it interrupts its threads itself. */
    CLOSE
  }

  private final long maxMillis;
  private final long stuckMillis;
  private volatile long startNanos;

  /** Set while the user's code runs, which is the only time that we may interrupt it. */
  private volatile @Nullable Thread thread;

  private volatile StopReason stopReason = StopReason.NONE;
  private volatile boolean isReplaced;

  HandlerThread(long maxMillis, long leaseMillis) {
    this.maxMillis = maxMillis;
    stuckMillis = Math.min(leaseMillis, RunningCalls.STUCK_MILLIS);
  }

  void enter() {
    startNanos = System.nanoTime();
    thread = Thread.currentThread();
  }

  /** Clears the thread's flag, and returns whether somebody else had interrupted it. */
  synchronized boolean leave(@Nullable Throwable failure) {
    thread = null;
    return (Thread.interrupted() || failure instanceof InterruptedException)
        && stopReason == StopReason.NONE;
  }

  StopReason stopReason() {
    return stopReason;
  }

  /** Interrupts the handler if it runs and has had no reason to stop. Returns whether it did. */
  synchronized boolean interrupt(StopReason reason) {
    Thread running = thread;
    if (running == null || stopReason != StopReason.NONE) {
      return false;
    }
    stopReason = reason;
    running.interrupt();
    return true;
  }

  synchronized void stopForClose() {
    stopReason = StopReason.CLOSE;
  }

  /** For an interrupt that came before the handler began. The keeper repeats it if need be. */
  synchronized void forgetInterrupt() {
    if (stopReason == StopReason.TIME_LIMIT || stopReason == StopReason.LOST_LEASE) {
      stopReason = StopReason.NONE;
      boolean unused = Thread.interrupted();
    }
  }

  /** How long the handler has run past its limit. It is negative unless it has, and still runs. */
  long overtimeMillis(long nowNanos) {
    return thread == null ? -1 : TimeUnit.NANOSECONDS.toMillis(nowNanos - startNanos) - maxMillis;
  }

  boolean isOneOf(Set<Thread> threads) {
    Thread running = thread;
    return running != null && threads.contains(running);
  }

  /** Whether the handler still runs, and may yet need a thread in its place. */
  boolean needsWatching() {
    return thread != null && !isReplaced && stopReason != StopReason.CLOSE;
  }

  /** Whether the handler ignores its interrupt, and no other thread has taken its place yet. */
  boolean needsReplacement(long nowNanos) {
    return !isReplaced && overtimeMillis(nowNanos) >= stuckMillis;
  }

  /**
   * Lets the caller's thread take the handler's place, unless that has come back or been replaced.
   */
  synchronized boolean replace() {
    boolean takesPlace = thread != null && !isReplaced;
    isReplaced |= takesPlace;
    return takesPlace;
  }

  boolean isReplaced() {
    return isReplaced;
  }
}
