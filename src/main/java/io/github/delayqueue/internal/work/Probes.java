package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.RetryRule;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Paces a batch worker whose circuit breaker is open: it claims one id, and pauses before the next.
 * Not thread-safe.
 */
final class Probes {
  /** Multiples of this cover the range from 0 to 1 evenly, however few there are. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  private static final double NEWEST = 1;

  private final RetryRule retry;
  private int failures;
  private Deadline pause;
  private boolean takesNewest;
  private double place = ThreadLocalRandom.current().nextDouble();
  private @Nullable HandlerCall latest;

  Probes(RetryRule retry) {
    this.retry = retry;
    pause = Deadline.afterMillis(CircuitBreaker.pauseMillis(retry, 0));
  }

  long pauseNanos() {
    return pause.remainingNanos();
  }

  /** Where among the due ids to take the next probe. The newest is the least likely to be bad. */
  double nextPlace() {
    return takesNewest ? NEWEST : place;
  }

  /** A probe that hangs holds the next one back no longer than the longest pause. */
  void began(HandlerCall probe) {
    latest = probe;
    takesNewest = !takesNewest;
    place = takesNewest ? place : (place + GOLDEN_RATIO) % 1;
    pause = Deadline.afterMillis(CircuitBreaker.longestPauseMillis(retry));
  }

  /** For any call that has left the breaker open. */
  void ended(HandlerCall call) {
    if (call.equals(latest) && call.decodable().isEmpty()) {
      // The handler was not called, so the database has had its pause.
      pause = Deadline.afterMillis(0);
    } else if (call.equals(latest)) {
      failures = Math.min(failures + 1, Integer.MAX_VALUE - 1);
      pause = Deadline.afterMillis(CircuitBreaker.pauseMillis(retry, failures));
    }
  }
}
