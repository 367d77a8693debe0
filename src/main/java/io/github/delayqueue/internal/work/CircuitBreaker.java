package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.RetryRule;
import io.github.delayqueue.internal.consume.Backoff;
import io.github.delayqueue.internal.store.ClaimTerms;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Stops a worker from using up the attempts of every id while all of its calls fail. {@code
 * RetryPolicy.withCircuitBreaker} states the rule. Not thread-safe.
 */
final class CircuitBreaker {
  private static final int SUCCESSES_THAT_END_AN_OUTAGE = 5;
  private static final long LEAST_PAUSE_MILLIS = 10;

  private final RetryRule retry;
  private final FailureStreak streak = new FailureStreak();

  /** How many more calls in a row must succeed before every failure counts again. */
  private int successesNeeded;

  /** The highest token of a call that has succeeded. */
  private long lastSuccess;

  private long unsplitUntil = ClaimTerms.SPLIT_ALL;
  private boolean hasClosedInThisOutage;

  CircuitBreaker(RetryRule retry) {
    this.retry = retry;
  }

  boolean isOpen() {
    return streak.pointsToOutage();
  }

  /** Batches that failed before this token did so in an outage, through no fault of their own. */
  long unsplitUntil() {
    return unsplitUntil;
  }

  /** Hears how a call has ended, and returns the ending with its free failures. */
  Ending judge(HandlerCall call, Ending ending) {
    if (retry.hasBreaker() && ending.kind() == Ending.Kind.WHOLE_FAILURE) {
      return failed(call, ending);
    } else if (retry.hasBreaker() && ending.kind() == Ending.Kind.SUCCESS) {
      succeeded(call.claim.token());
    }
    return ending;
  }

  private void succeeded(long token) {
    // Many bad ids open the breaker again and again, and their batches must still get smaller.
    if (isOpen() && !hasClosedInThisOutage) {
      unsplitUntil = token;
    }
    successesNeeded = Math.max(0, successesNeeded - 1);
    hasClosedInThisOutage = successesNeeded > 0;
    lastSuccess = Math.max(lastSuccess, token);
    streak.succeeded();
  }

  private Ending failed(HandlerCall call, Ending ending) {
    List<Entry> tried = call.decodable();
    long outageMillis = streak.failed(tried, call.claim.serverMillis());
    if (!isOpen() && successesNeeded == 0) {
      return ending;
    }
    successesNeeded = SUCCESSES_THAT_END_AN_OUTAGE;
    Backoff backoff = call.claim.newBackoff();
    Map<Entry, Outcome> outcomes = new HashMap<>();
    for (Entry entry : tried) {
      if (entry.failedAt() == 0 ? isOpen() : entry.failedAt() >= lastSuccess) {
        String error = ending.outcomeOf(entry).error();
        outcomes.put(
            entry,
            call.purpose == HandlerCall.Purpose.PROBE
                ? Outcome.of(Outcome.Action.FREE_PROBE, error)
                : backoff.free(entry, outageMillis, error));
      }
    }
    return ending.with(outcomes);
  }

  /** The pause of a batch worker before its next probe. */
  static long pauseMillis(RetryRule retry, int failedProbes) {
    long backoff = retry.backoffMillis(failedProbes + 1, ThreadLocalRandom.current().nextDouble());
    return Math.max(LEAST_PAUSE_MILLIS, Math.min(backoff, longestPauseMillis(retry)));
  }

  static long longestPauseMillis(RetryRule retry) {
    return Math.max(LEAST_PAUSE_MILLIS, retry.mostMillis() / 10);
  }
}
