package io.github.delayqueue.internal.base;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The failures of a thread that must go on whatever happens, because no other does its work. */
public final class LoopFailures {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final String message;
  private final ThrottledWarning warning = new ThrottledWarning();

  public LoopFailures(String thread) {
    message = thread + " has met an error, and goes on";
  }

  /** Logs the failure, and pauses so that one that lasts does not take a whole core. */
  public void survive(Throwable failure) {
    try {
      warning.warn(message, failure);
    } catch (RuntimeException | Error cannotLog) {
      // A full heap is the likely cause of both failures.
    }
    LockSupport.parkNanos(PAUSE_NANOS);
  }
}
