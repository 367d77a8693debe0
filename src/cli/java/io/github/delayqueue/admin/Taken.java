package io.github.delayqueue.admin;

/**
 * The result of a redrive or a purge.
 *
 * @param kept the letters that stay: of a series whose id has another attempt, or with increments
 *     that do not fit beside their id's pending ones
 */
public record Taken(long letters, long kept) {
  /** Tells the operator about the letters that stay. */
  public String whyKept(StoredKind kind) {
    return "Kept "
        + Words.count(kept, "dead letter")
        + (kind.hasCounters()
            ? " whose increments do not fit beside those that are pending. Try again when those are done."
            : " of a series whose id has another attempt. Try again when that has ended.");
  }

  Taken plus(Taken other) {
    return new Taken(letters + other.letters, kept + other.kept);
  }
}
