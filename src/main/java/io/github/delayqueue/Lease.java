package io.github.delayqueue;

import static io.github.delayqueue.ScriptRunner.BRIEFLY;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A claimed batch, in flight until each id is settled by an ack, a retry or a release, or until the
 * lease expires and a consumer reclaims it. Thread-safe.
 *
 * <p>A method without ids applies to every id that is not yet settled. Each method returns whether
 * the lease still held all that it applies to; an id that was reclaimed or settled before is left
 * alone. An id that is not in the batch is an {@link IllegalArgumentException}. After a {@link
 * DelayQueueException} a call is safe to repeat, and returns false if the first one was applied.
 */
public final class Lease {
  private final ZSetStore store;
  private final Batch batch;
  private final RetryPolicy policy;
  private final long offsetMillis;

  private final ReentrantLock settling = new ReentrantLock();

  /** The messages that Redis has confirmed to be out of this lease. */
  private final Set<Message> settled = ConcurrentHashMap.newKeySet();

  /** Whether a call may have treated some ids apart from the others, which ack.lua cannot see. */
  private volatile boolean divided;

  private volatile boolean extendedById;
  private volatile boolean finished;

  Lease(Shards shards, Batch batch, long offsetMillis) {
    this.store = shards.storeOf(batch.messages().get(0).rawId);
    this.batch = batch;
    this.policy = shards.settings.retry;
    this.offsetMillis = offsetMillis;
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
    return batch.messages().get(0).token();
  }

  /**
   * Marks the work as done. Follow-ups stay pending.
   *
   * @return whether the lease still held the ids
   */
  public boolean ack() {
    return ack(BRIEFLY);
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
    return settle(select(ids), message -> Outcome.ACK, BRIEFLY);
  }

  /**
   * Fails the attempt. Each id comes back after the policy's backoff, or is dead if this was its
   * last attempt.
   *
   * @return whether the lease still held the ids
   */
  public boolean retry() {
    return settle(null, message -> failed(message, null), BRIEFLY);
  }

  /**
   * Retries by the policy, with a reason.
   *
   * @param error what a dead letter keeps
   * @return whether the lease still held the ids
   */
  public boolean retry(Throwable error) {
    Checks.notNull(error, "error");
    return settle(null, message -> failed(message, error), BRIEFLY);
  }

  /**
   * Retries after a given delay. The attempt counts, as with any retry.
   *
   * @param delay the backoff
   * @return whether the lease still held the ids
   */
  public boolean retry(Duration delay) {
    Outcome outcome = Outcome.retry(Checks.delay(delay), null);
    return settle(null, message -> outcome, BRIEFLY);
  }

  /**
   * Retries some ids by the policy.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean retry(String... ids) {
    return retry(Checks.asList(ids));
  }

  /**
   * Retries some ids by the policy.
   *
   * @param ids ids of the batch
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids) {
    return settle(select(ids), message -> failed(message, null), BRIEFLY);
  }

  /**
   * Retries some ids by the policy, with a reason.
   *
   * @param ids ids of the batch
   * @param error what a dead letter keeps
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids, Throwable error) {
    Checks.notNull(error, "error");
    return settle(select(ids), message -> failed(message, error), BRIEFLY);
  }

  /**
   * Retries some ids after a given delay.
   *
   * @param ids ids of the batch
   * @param delay the backoff
   * @return whether the lease still held them
   */
  public boolean retry(Collection<String> ids, Duration delay) {
    Outcome outcome = Outcome.retry(Checks.delay(delay), null);
    return settle(select(ids), message -> outcome, BRIEFLY);
  }

  /**
   * Gives the ids back untried: they keep their due times, and the attempt does not count.
   *
   * @return whether the lease still held the ids
   */
  public boolean release() {
    return settle(null, message -> Outcome.RELEASE, BRIEFLY);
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
    return settle(select(ids), message -> Outcome.RELEASE, BRIEFLY);
  }

  /**
   * Makes the lease last longer, never shorter.
   *
   * @param duration how long from now it should last, 1 ms or more
   * @return whether the lease still held the ids
   */
  public boolean extend(Duration duration) {
    return extend(Checks.positive(duration, "duration"), BRIEFLY);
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
    List<Message> chosen = select(ids);
    divided = true;
    extendedById = true;
    return chosen.isEmpty() || (!finished && store.extend(token(), millis, chosen, BRIEFLY));
  }

  boolean extend(long millis, BooleanSupplier keepTrying) {
    List<Message> open = open();
    return !open.isEmpty()
        && store.extend(token(), millis, extendedById ? open : List.of(), keepTrying);
  }

  boolean ack(BooleanSupplier keepTrying) {
    settling.lock();
    try {
      if (divided || finished) {
        return settle(null, message -> Outcome.ACK, keepTrying);
      }
      boolean held = store.ack(token(), batch.messages(), keepTrying);
      finished = true;
      return held;
    } finally {
      settling.unlock();
    }
  }

  Outcome failed(Message message, @Nullable Throwable error) {
    return Outcome.retry(policy.backoffMillis(message.attempt()), error);
  }

  /** With null for {@code chosen}, settles all that is open. */
  boolean settle(
      @Nullable List<Message> chosen,
      Function<Message, Outcome> outcome,
      BooleanSupplier keepTrying) {
    settling.lock();
    try {
      List<Message> asked = chosen == null ? open() : chosen;
      if (asked.isEmpty() || finished) {
        return chosen != null && chosen.isEmpty();
      }
      Set<Message> wanted = new HashSet<>(asked);
      wanted.removeAll(settled);
      // The last call names the whole batch, so Redis itself sees whether the lease can go.
      boolean last = settled.size() + wanted.size() == batch.size();
      List<Message> sent = last ? batch.messages() : asked;
      List<Outcome> outcomes = new ArrayList<>(sent.size());
      for (Message message : sent) {
        outcomes.add(wanted.contains(message) ? outcome.apply(message) : Outcome.LEAVE);
      }
      divided = true;
      int held = store.settle(sent, outcomes, last, offsetMillis, keepTrying);
      settled.addAll(wanted);
      finished = last;
      return held == asked.size();
    } finally {
      settling.unlock();
    }
  }

  private List<Message> open() {
    return finished
        ? List.of()
        : batch.messages().stream().filter(message -> !settled.contains(message)).toList();
  }

  private List<Message> select(Collection<String> ids) {
    Set<String> wanted = new HashSet<>(Checks.notNull(ids, "ids"));
    List<Message> chosen =
        batch.messages().stream().filter(message -> wanted.contains(message.id())).toList();
    chosen.forEach(message -> wanted.remove(message.id()));
    if (!wanted.isEmpty()) {
      String stranger = Checks.notNull(wanted.iterator().next(), "id");
      throw new IllegalArgumentException("id " + Log.quote(stranger) + " is not in this lease");
    }
    return chosen;
  }
}
