package io.github.delayqueue.admin;

/**
 * What became of the values that were put into a queue.
 *
 * @param merged those that met one which the queue already had
 * @param stale those that were left out, because the queue knows that version or a newer one
 */
public record Tally(long added, long merged, long stale) {
  static final Tally NONE = new Tally(0, 0, 0);

  public long stored() {
    return added + merged;
  }

  Tally plus(Tally other) {
    return new Tally(added + other.added, merged + other.merged, stale + other.stale);
  }
}
