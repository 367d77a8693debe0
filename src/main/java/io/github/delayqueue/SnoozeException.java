package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import java.time.Duration;

/**
 * Thrown by a handler that cannot do the work yet, although nothing has failed, as when an endpoint
 * is throttled. The id comes back after the delay, with its payload and its {@link
 * Message#firstDueAt}. This uses no attempt, and is no error in the logs, the stats or the circuit
 * breaker.
 *
 * <p>If a batch handler throws it, the whole batch comes back. To snooze only some ids, use it as
 * their error in a {@link PartialFailureException}. {@link Lease#retry(Throwable)} takes it too.
 *
 * <p>An id can be snoozed for ever. To set a limit, compare {@link Message#firstDueAt} with the
 * time.
 */
public final class SnoozeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The wait. */
  private final Duration delay;

  /**
   * Puts the work off.
   *
   * @param delay the time until the id is due again; zero or less means at once
   */
  public SnoozeException(Duration delay) {
    super("snooze for " + Duration.ofMillis(Checks.delay(delay)));
    this.delay = delay;
  }

  /**
   * Returns the time until the id is due again.
   *
   * @return the delay that was given
   */
  public Duration delay() {
    return delay;
  }
}
