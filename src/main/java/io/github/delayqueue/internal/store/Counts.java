package io.github.delayqueue.internal.store;

/**
 * The counts of one shard, or of several together.
 *
 * @param waiting the attempts and extra runs that wait apart, which are neither pending nor in
 *     flight
 * @param heldMillis the age of the oldest id in flight
 */
public record Counts(
    long pending,
    long due,
    long inFlight,
    long waiting,
    long dead,
    long overdueMillis,
    long heldMillis,
    boolean paused,
    Health health) {
  static Counts of(Table reply) {
    return new Counts(
        reply.number("pending"),
        reply.number("due"),
        reply.number("inFlight"),
        reply.number("waiting"),
        reply.number("dead"),
        reply.number("overdue"),
        reply.number("held"),
        reply.has("paused"),
        Health.of(reply));
  }

  public Counts plus(Counts shard) {
    return new Counts(
        pending + shard.pending,
        due + shard.due,
        inFlight + shard.inFlight,
        waiting + shard.waiting,
        dead + shard.dead,
        Math.max(overdueMillis, shard.overdueMillis),
        Math.max(heldMillis, shard.heldMillis),
        paused || shard.paused,
        health.plus(shard.health));
  }
}
