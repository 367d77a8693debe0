package io.github.delayqueue;

import org.jspecify.annotations.Nullable;

/**
 * Reports a failure in Redis or in the connection to it. The message names the queue or lock and
 * the cause. A write that ends in this exception may have been applied, and is safe to repeat. The
 * exception is an add with increments, which would count twice if it has been applied.
 */
public final class DelayQueueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whether the failure may be temporary. */
  private final boolean curable;

  /**
   * Creates an exception, for a test that needs a queue to fail.
   *
   * @param message what failed
   * @param cause the error behind it, or null if there is none
   * @param isTransient what {@link #isTransient} returns
   */
  public DelayQueueException(String message, @Nullable Throwable cause, boolean isTransient) {
    super(message, cause);
    curable = isTransient;
  }

  /**
   * Tells whether the failure is temporary, so that the same call may succeed later even if nobody
   * fixes anything. The library has already retried if an immediate retry was likely to help, so
   * wait before you try again.
   *
   * @return true for a lost connection, a failover, a slot migration, a busy or full server, an
   *     exhausted pool, or a lock that stayed held; false for a wrong password, a denied command,
   *     an untrusted certificate, a closed client, keys that hold other data, an interrupt,
   *     increments beyond a limit, or an add that the primary stored but too few replicas
   *     acknowledged
   */
  public boolean isTransient() {
    return curable;
  }
}
