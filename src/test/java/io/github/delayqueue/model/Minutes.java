package io.github.delayqueue.model;

import java.time.Duration;
import java.time.Instant;

/**
 * The model counts in minutes. A lease is then so long that no worker renews it while a sequence
 * runs, and only a step of the clock makes it expire.
 */
final class Minutes {
  /** After the server's own time, which the command-line tool reads. */
  private static final Instant ZERO = Instant.parse("2130-01-01T00:00:00Z");

  private Minutes() {}

  static Duration duration(long minutes) {
    return Duration.ofMinutes(minutes);
  }

  static Instant instant(long minutes) {
    return ZERO.plus(duration(minutes));
  }

  static String text(Instant time) {
    long minutes = Duration.between(ZERO, time).toMinutes();
    return instant(minutes).equals(time) ? Long.toString(minutes) : time.toString();
  }
}
