package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a handler that knows when to try again, as after an HTTP 429. The attempt counts, so
 * the id becomes a dead letter if this was its last attempt. A {@link SnoozeException} uses none.
 * You can also use this exception as an id's error in a {@link PartialFailureException}.
 */
public final class RetryAfterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The backoff. */
  private final Duration delay;

  /**
   * Fails the attempt.
   *
   * @param delay the backoff to use instead of the policy's; zero or less retries at once
   * @param cause the error, which is stored if the id becomes a dead letter; or null if there is
   *     none
   */
  public RetryAfterException(Duration delay, @Nullable Throwable cause) {
    super("retry after " + Duration.ofMillis(Checks.delay(delay)), cause);
    this.delay = delay;
  }

  /**
   * Returns the backoff.
   *
   * @return the delay that was given
   */
  public Duration delay() {
    return delay;
  }
}
