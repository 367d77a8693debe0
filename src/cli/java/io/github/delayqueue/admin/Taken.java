package io.github.delayqueue.admin;

/**
 * The result of a redrive or a purge.
 *
 * @param kept the letters that stay: of a series whose id has another attempt, or with increments
 *     that do not fit beside their id's pending ones
 */
public record Taken(long letters, long kept) {
  Taken plus(Taken other) {
    return new Taken(letters + other.letters, kept + other.kept);
  }
}
