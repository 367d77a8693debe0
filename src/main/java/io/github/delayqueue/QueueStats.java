package io.github.delayqueue;

import java.time.Duration;

/** A queue's counts. Each shard's are of one instant. Immutable. */
public final class QueueStats {
  private final long pending;
  private final long due;
  private final long inFlight;
  private final long dead;
  private final long overdueMillis;
  private final boolean paused;

  QueueStats(long pending, long due, long inFlight, long dead, long overdueMillis, boolean paused) {
    this.pending = pending;
    this.due = due;
    this.inFlight = inFlight;
    this.dead = dead;
    this.overdueMillis = overdueMillis;
    this.paused = paused;
  }

  QueueStats plus(QueueStats shard) {
    return new QueueStats(
        pending + shard.pending,
        due + shard.due,
        inFlight + shard.inFlight,
        dead + shard.dead,
        Math.max(overdueMillis, shard.overdueMillis),
        paused || shard.paused);
  }

  /**
   * Counts the pending ids.
   *
   * @return the count, due or not, follow-ups included
   */
  public long pending() {
    return pending;
  }

  /**
   * Counts the pending ids whose time has come.
   *
   * @return the count, including follow-ups that wait for their id's lease
   */
  public long due() {
    return due;
  }

  /**
   * Counts the ids in flight.
   *
   * @return the count, including those whose expired lease no consumer has reclaimed yet
   */
  public long inFlight() {
    return inFlight;
  }

  /**
   * Counts the dead letters.
   *
   * @return the count
   */
  public long dead() {
    return dead;
  }

  /**
   * Returns how far the consumers are behind.
   *
   * @return how long the oldest due id has been due, or zero if none is
   */
  public Duration overdue() {
    return Duration.ofMillis(overdueMillis);
  }

  /**
   * Tells whether the queue is paused.
   *
   * @return whether any shard is paused
   */
  public boolean isPaused() {
    return paused;
  }

  @Override
  public String toString() {
    return String.format(
        "QueueStats[pending=%d, due=%d, inFlight=%d, dead=%d, overdue=%s, paused=%b]",
        pending, due, inFlight, dead, overdue(), paused);
  }
}
