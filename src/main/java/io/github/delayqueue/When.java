package io.github.delayqueue;

import java.time.Duration;
import java.time.Instant;

/** A due time in epoch milliseconds, or a delay that the server adds to its own time. */
record When(long millis, boolean isDelay) {
  static When after(Duration delay) {
    return new When(Checks.delay(delay), true);
  }

  static When at(Instant dueAt) {
    return new When(Checks.dueAt(dueAt), false);
  }

  /** As timeOf in clock.lua reads it. */
  String asArgument() {
    return isDelay ? "+" + millis : Long.toString(millis);
  }

  When plus(long moreMillis) {
    return new When(Math.min(millis + moreMillis, Checks.MAX_SCORE), isDelay);
  }
}
