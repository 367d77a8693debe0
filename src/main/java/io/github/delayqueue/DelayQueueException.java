package io.github.delayqueue;

import org.jspecify.annotations.Nullable;

/**
 * Something went wrong in Redis or on the way to it. The message names the queue or lock and the
 * cause. A write that ends in this exception may have been applied, and is safe to repeat.
 */
public final class DelayQueueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whether waiting may cure the fault. */
  private final boolean curable;

  DelayQueueException(String message, @Nullable Throwable cause, boolean curable) {
    super(message, cause);
    this.curable = curable;
  }

  boolean isCurable() {
    return curable;
  }
}
