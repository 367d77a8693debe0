package io.github.delayqueue.admin;

/**
 * The result of a redrive or a purge.
 *
 * @param kept the letters of a series that stay, because their ids have another attempt
 */
public record Taken(long letters, long kept) {
  Taken plus(Taken other) {
    return new Taken(letters + other.letters, kept + other.kept);
  }
}
