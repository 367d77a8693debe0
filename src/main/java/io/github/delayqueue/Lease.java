package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.consume.Backoff;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.Outcome;
import io.github.delayqueue.internal.store.SettleResult;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A claimed batch. Each id is in flight until you settle it with {@code ack}, {@code retry}, {@code
 * fail} or {@code release}, or until the lease expires and a consumer reclaims it. The lease is not
 * renewed automatically, so call {@code extend} if you need more time. This class is thread-safe.
 *
 * <p>A method without ids applies to every id that is not yet settled. Each method returns true
 * only if the lease still held all the ids that it applies to. An id that was already reclaimed or
 * settled is not changed. An id that is not in the batch causes an {@link
 * IllegalArgumentException}.
 *
 * <p>After a {@link DelayQueueException}, a call is safe to repeat. The repeated call returns false
 * if the first one had already settled the ids.
 */
public final class Lease {
  private final Claim claim;
  private final Batch batch;

  private final Events events;

  Lease(Claim claim, Events events) {
    this.events = events;
    this.claim = claim;
    batch = new Batch(claim.batch());
  }

  /**
   * Returns what was claimed.
   *
   * @return one or more messages
   */
  public Batch batch() {
    return batch;
  }

  /**
   * Returns the fencing token.
   *
   * @return the {@link Message#token} of every message in the batch
   */
  public long token() {
    return claim.token();
  }

  /**
   * Acknowledges the ids, which marks their work as done. Their follow-ups stay pending.
   *
   * @return whether the lease still held the ids
   */
  public boolean ack() {
    return tell(() -> claim.ackAll(Patience.UNLIMITED));
  }

  /**
   * Acks some ids.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean ack(String... ids) {
    return ack(Checks.asList(ids));
  }

  /**
   * Acks some ids.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean ack(Collection<String> ids) {
    return settle(ids, entry -> Outcome.ACK);
  }

  /**
   * Fails the attempt. Each id comes back after the policy's backoff, or becomes a dead letter if
   * this was its last attempt.
   *
   * @return whether the lease still held the ids
   */
  public boolean retry() {
    return settleAll(byPolicy(null));
  }

  /**
   * Retries the ids after the policy's backoff, and records the error. A {@link
   * RetryAfterException}, a {@link SnoozeException} or a {@link PermanentFailureException} has the
   * same effect as in a handler.
   *
   * @param error the reason for the failure, which is stored if an id becomes a dead letter
   * @return whether the lease still held the ids
   */
  public boolean retry(Throwable error) {
    Checks.notNull(error, "error");
    return settleAll(byPolicy(error));
  }

  /**
   * Retries the ids after the given delay. The attempt counts, as with any retry.
   *
   * @param delay the backoff
   * @return whether the lease still held the ids
   */
  public boolean retry(Duration delay) {
    return retry(new RetryAfterException(delay, null));
  }

  /**
   * Retries the ids after the given delay, and records the error.
   *
   * @param delay the backoff
   * @param error the reason for the failure, which is stored if an id becomes a dead letter
   * @return whether the lease still held the ids
   */
  public boolean retry(Duration delay, Throwable error) {
    return retry(new RetryAfterException(delay, Checks.notNull(error, "error")));
  }

  /**
   * Retries some ids after the policy's backoff.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean retry(String... ids) {
    return retry(Checks.asList(ids));
  }

  /**
   * Retries some ids after the policy's backoff.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids) {
    return settle(ids, byPolicy(null));
  }

  /**
   * Retries some ids, as {@link #retry(Throwable)} does.
   *
   * @param ids ids of the batch
   * @param error the reason for the failure, which is stored if an id becomes a dead letter
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids, Throwable error) {
    Checks.notNull(error, "error");
    return settle(ids, byPolicy(error));
  }

  /**
   * Retries some ids after the given delay.
   *
   * @param ids ids of the batch
   * @param delay the backoff
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids, Duration delay) {
    return retry(ids, new RetryAfterException(delay, null));
  }

  /**
   * Retries some ids after the given delay, and records the error.
   *
   * @param ids ids of the batch
   * @param delay the backoff
   * @param error the reason for the failure, which is stored if an id becomes a dead letter
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids, Duration delay, Throwable error) {
    return retry(ids, new RetryAfterException(delay, Checks.notNull(error, "error")));
  }

  /**
   * Turns the ids into dead letters, even if they have attempts left.
   *
   * @param error the reason for the failure, which is stored in the dead letters
   * @return whether the lease still held the ids
   */
  public boolean fail(Throwable error) {
    return retry(new PermanentFailureException(Checks.notNull(error, "error")));
  }

  /**
   * Turns some ids into dead letters, even if they have attempts left.
   *
   * @param ids ids of the batch
   * @param error the reason for the failure, which is stored in the dead letters
   * @return whether the lease still held them
   */
  public boolean fail(Collection<String> ids, Throwable error) {
    return retry(ids, new PermanentFailureException(Checks.notNull(error, "error")));
  }

  /**
   * Returns the ids to the queue without trying them. They keep their due times, and the attempt
   * does not count.
   *
   * @return whether the lease still held the ids
   */
  public boolean release() {
    return settleAll(entry -> Outcome.RELEASE);
  }

  /**
   * Releases some ids.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean release(String... ids) {
    return release(Checks.asList(ids));
  }

  /**
   * Releases some ids.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean release(Collection<String> ids) {
    return settle(ids, entry -> Outcome.RELEASE);
  }

  /**
   * Extends the lease. This method never shortens it.
   *
   * @param duration how long from now it should last, 1 ms or more
   * @return whether the lease still held the ids
   */
  public boolean extend(Duration duration) {
    long millis = Checks.positive(duration, "duration");
    return events.reportingErrors(() -> claim.extendAll(millis, Patience.UNLIMITED));
  }

  /**
   * Extends the lease of some ids. The others expire as before.
   *
   * @param ids ids of the batch
   * @param duration how long from now their lease should last, 1 ms or more
   * @return whether the lease still held them
   */
  public boolean extend(Collection<String> ids, Duration duration) {
    long millis = Checks.positive(duration, "duration");
    return events.reportingErrors(() -> claim.extend(select(ids), millis, Patience.UNLIMITED));
  }

  private Function<Entry, Outcome> byPolicy(@Nullable Throwable error) {
    Backoff backoff = claim.newBackoff();
    return entry -> backoff.failed(entry, error);
  }

  private boolean settleAll(Function<Entry, Outcome> outcome) {
    return tell(() -> claim.settleAll(outcome, Patience.UNLIMITED));
  }

  private boolean settle(Collection<String> ids, Function<Entry, Outcome> outcome) {
    return tell(() -> claim.settle(select(ids), outcome, Patience.UNLIMITED));
  }

  private boolean tell(Supplier<SettleResult> settle) {
    SettleResult settled = events.reportingErrors(settle);
    settled.tell(events);
    return settled.allHeld();
  }

  private List<Entry> select(Collection<String> ids) {
    Set<String> wanted = new HashSet<>(Checks.notNull(ids, "ids"));
    List<Entry> chosen =
        claim.batch().stream().filter(entry -> wanted.contains(entry.id())).toList();
    chosen.forEach(entry -> wanted.remove(entry.id()));
    if (!wanted.isEmpty()) {
      String stranger = Checks.notNull(wanted.iterator().next(), "id");
      throw new IllegalArgumentException("id " + Log.quote(stranger) + " is not in this lease");
    }
    return chosen;
  }
}
