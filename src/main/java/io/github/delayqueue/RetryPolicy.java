package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.RetryRule;
import java.time.Duration;
import java.util.Arrays;

/**
 * Decides how long a failed id waits (its backoff), and how many attempts it has before it becomes
 * a dead letter. The default is 25 attempts. This class is immutable.
 *
 * <p>The first retry of a failed batch has the same ids. Each later retry splits the batch into
 * four, and an id's last attempt is always in a batch of its own. So an id that always fails does
 * not make other ids dead letters.
 */
public final class RetryPolicy {
  final RetryRule rule;

  private RetryPolicy(RetryRule rule) {
    this.rule = rule;
  }

  /**
   * Returns the policy that a queue uses by default.
   *
   * @return an exponential policy from 1 second to 5 minutes, with 25 attempts and the circuit
   *     breaker
   */
  public static RetryPolicy defaults() {
    return new RetryPolicy(RetryRule.DEFAULT);
  }

  /**
   * Returns a policy that uses exactly these backoffs, one after another. It allows one attempt
   * more than it has steps. If you allow more attempts, the last step repeats.
   *
   * @param backoffs at least one duration; each must be zero or more
   * @return the policy
   */
  public static RetryPolicy steps(Duration... backoffs) {
    if (Checks.notNull(backoffs, "backoffs").length == 0) {
      throw new IllegalArgumentException("backoffs must not be empty");
    }
    return new RetryPolicy(
        RetryRule.ofSteps(
            Checks.each(
                Arrays.asList(backoffs), "backoffs", step -> Checks.notNegative(step, "backoff"))));
  }

  /**
   * Returns a policy that always waits the same time.
   *
   * @param backoff zero or more
   * @return the policy
   */
  public static RetryPolicy fixed(Duration backoff) {
    long millis = Checks.notNegative(backoff, "backoff");
    return new RetryPolicy(RetryRule.between(millis, millis));
  }

  /**
   * Returns a policy that doubles the wait, with jitter. The first backoff is a random time from
   * {@code initial} to twice that, and both limits double with each retry until the upper limit
   * reaches {@code max}.
   *
   * @param initial the shortest backoff, 1 ms or more
   * @param max the longest backoff
   * @return the policy
   */
  public static RetryPolicy exponential(Duration initial, Duration max) {
    long least = Checks.positive(initial, "initial");
    long most = Checks.positive(max, "max");
    if (most < least) {
      throw new IllegalArgumentException(
          "max must be at least initial, " + initial + ", but is " + max);
    }
    return new RetryPolicy(RetryRule.between(least, most));
  }

  /**
   * Sets the maximum number of attempts.
   *
   * @param maxAttempts how many times an id may be claimed, including the first time. With 1, every
   *     attempt is a last attempt, so every batch holds a single id
   * @return a new policy
   */
  public RetryPolicy withMaxAttempts(int maxAttempts) {
    return new RetryPolicy(
        rule.withMaxAttempts(Checks.range(maxAttempts, 1, Integer.MAX_VALUE, "maxAttempts")));
  }

  /**
   * Removes the limit on attempts. An id then becomes a dead letter only if it fails permanently,
   * as with a {@link PermanentFailureException}.
   *
   * @return a new policy
   */
  public RetryPolicy withUnlimitedAttempts() {
    return new RetryPolicy(rule.withMaxAttempts(RetryRule.UNLIMITED));
  }

  /**
   * Gives each worker a circuit breaker, so that an outage of the handler's database does not use
   * up the attempts of the ids. The breaker opens after five consecutive failures that have no id
   * in common, and a success closes it.
   *
   * <p>From the moment it opens until five calls in a row have succeeded, a failure is free unless
   * the worker has had a success since that id last failed. An id's first failure is free while the
   * breaker is open. A free failure uses no attempt, and never makes a dead letter.
   *
   * <p>A task worker never stops claiming. Its free failures come back after about as long as the
   * outage has lasted, up to the longest backoff. A batch worker with an open breaker claims one id
   * at a time, which is called a probe. The pause between probes grows like the backoff, up to a
   * tenth of the longest backoff.
   *
   * @return a new policy
   */
  public RetryPolicy withCircuitBreaker() {
    return new RetryPolicy(rule.withBreaker());
  }
}
