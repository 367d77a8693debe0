package io.github.delayqueue;

import io.github.delayqueue.internal.store.Counts;
import java.time.Duration;
import java.util.Optional;

/**
 * The counts of a queue. All counts of one shard are read at the same instant. This class is
 * immutable.
 */
public final class QueueStats {
  private final Counts counts;

  QueueStats(Counts counts) {
    this.counts = counts;
  }

  /**
   * Counts the pending ids.
   *
   * @return the count, including follow-ups and ids that are not yet due; on a counter queue also
   *     each frozen attempt that waits to be tried again
   */
  public long pending() {
    return counts.pending();
  }

  /**
   * Counts the pending ids that are due.
   *
   * @return the count, including follow-ups that wait for their id's lease to end
   */
  public long due() {
    return counts.due();
  }

  /**
   * Counts the ids in flight.
   *
   * @return the count, including those whose expired lease no consumer has reclaimed yet
   */
  public long inFlight() {
    return counts.inFlight();
  }

  /**
   * Counts the dead letters.
   *
   * @return the count
   */
  public long dead() {
    return counts.dead();
  }

  /**
   * Returns how far the consumers are behind. On a grouped queue, the time that ids have waited for
   * the limits of their groups does not count.
   *
   * @return how long the oldest due id has been due, or zero if none is
   */
  public Duration overdue() {
    return Duration.ofMillis(counts.overdueMillis());
  }

  /**
   * Returns how long the oldest id in flight has been held. A high value can mean that a handler is
   * stuck.
   *
   * @return the time since it was claimed, or zero if no id is in flight
   */
  public Duration oldestInFlight() {
    return Duration.ofMillis(counts.heldMillis());
  }

  /**
   * Returns for how long every attempt has failed, in all processes together. An ack resets it to
   * zero. A consumer also resets it when it finds nothing to try, if the last retry was due more
   * than five minutes ago.
   *
   * @return the time since the first failure that no ack has followed, or zero
   */
  public Duration failingFor() {
    return Duration.ofMillis(counts.health().failingMillis());
  }

  /**
   * Returns why the last failed attempt failed, even if later ones have succeeded.
   *
   * @return the text that a dead letter would keep, or empty if no attempt has failed
   */
  public Optional<String> lastError() {
    return Optional.ofNullable(counts.health().lastError());
  }

  /**
   * Tells whether the queue is paused.
   *
   * @return whether any shard is paused
   */
  public boolean isPaused() {
    return counts.paused();
  }

  /** Shows everything except the last error, which may quote a payload. */
  @Override
  public String toString() {
    return String.format(
        "QueueStats[pending=%d, due=%d, inFlight=%d, dead=%d, overdue=%s, oldestInFlight=%s, failingFor=%s, paused=%b]",
        pending(),
        due(),
        inFlight(),
        dead(),
        overdue(),
        oldestInFlight(),
        failingFor(),
        isPaused());
  }
}
