package io.github.delayqueue.internal.base;

import io.github.delayqueue.DelayQueueException;
import org.jspecify.annotations.Nullable;

/**
 * Words each {@link DelayQueueException}. A {@code subject} is the queue or the lock, as in {@code
 * queue "fleet"}.
 */
public final class Failures {
  private Failures() {}

  /** A failure that waiting may cure. */
  public static DelayQueueException temporary(
      String subject, String what, @Nullable Throwable cause) {
    return new DelayQueueException(subject + ": " + what, cause, true);
  }

  public static DelayQueueException lasting(
      String subject, String what, @Nullable Throwable cause) {
    return new DelayQueueException(subject + ": " + what, cause, false);
  }

  public static DelayQueueException lasting(String subject, String what) {
    return lasting(subject, what, null);
  }

  public static DelayQueueException noThread(String subject) {
    return temporary(subject, "the system could not start a thread", null);
  }

  /** For a call that cannot throw {@link InterruptedException}: leaves the thread's flag set. */
  public static DelayQueueException interrupted(String subject, Exception cause) {
    Thread.currentThread().interrupt();
    return lasting(subject, "interrupted", cause);
  }

  /** What another thread met on the caller's behalf, with the caller's own stack. */
  public static RuntimeException onThisThread(Throwable failure) {
    if (failure instanceof DelayQueueException ours) {
      return new DelayQueueException(
          String.valueOf(ours.getMessage()), ours.getCause(), ours.isTransient());
    }
    return new IllegalStateException(failure.getMessage(), failure);
  }
}
