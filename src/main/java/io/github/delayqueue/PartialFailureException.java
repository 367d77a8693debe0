package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Thrown by a {@link BatchHandler} to fail some ids of its batch. Those ids are retried, and the
 * rest are acked. If it names an id that is not in the batch, the whole batch is retried.
 *
 * <p><b>Commit first, and throw it afterwards.</b> A transaction manager rolls back on any
 * unchecked exception, and the other ids would then be acked although their rows are gone. Only a
 * Spring {@code @QueueWorker} method is protected: after such a rollback, it is called once more
 * with the other ids alone.
 *
 * <p>Name only ids whose own data caused the failure. When the database is down, throw the
 * database's own exception instead, because this exception tells the circuit breaker that the
 * database is up.
 */
public final class PartialFailureException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The error of each id. */
  private final HashMap<String, Throwable> failures;

  /** When it was made. */
  private final long madeAtNanos = System.nanoTime();

  /**
   * Fails each id for its own reason.
   *
   * @param failures the error of each id, which is stored if the id becomes a dead letter. An error
   *     may be a {@link SnoozeException}, a {@link RetryAfterException} or a {@link
   *     PermanentFailureException}
   */
  public PartialFailureException(Map<String, ? extends Throwable> failures) {
    super(
        Checks.notNull(failures, "failures").size() + " ids failed",
        failures.values().stream().findFirst().orElse(null));
    this.failures = new HashMap<>(Map.copyOf(failures));
  }

  /**
   * Fails several ids for one reason.
   *
   * @param ids the ids that failed
   * @param cause the error, which is stored if an id becomes a dead letter
   */
  public PartialFailureException(Collection<String> ids, Throwable cause) {
    this(each(Checks.notNull(ids, "ids"), Checks.notNull(cause, "cause")));
  }

  private static Map<String, Throwable> each(Collection<String> ids, Throwable cause) {
    Map<String, Throwable> failures = new HashMap<>();
    ids.forEach(id -> failures.put(id, cause));
    return failures;
  }

  /**
   * Returns the ids that failed.
   *
   * @return an unmodifiable map from each id to its error
   */
  public Map<String, Throwable> failures() {
    return Map.copyOf(failures);
  }

  /**
   * Tells when this exception was made, so that it can be compared with the time of a rollback.
   *
   * @return the value of {@link System#nanoTime} in the process that made it
   */
  public long madeAtNanos() {
    return madeAtNanos;
  }
}
