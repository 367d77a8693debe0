package io.github.delayqueue.internal.base;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The end of a wait, on this process's monotonic clock. */
public final class Deadline {
  public static final Deadline NONE = new Deadline(Long.MAX_VALUE);

  private volatile long start = System.nanoTime();
  private final long nanos;

  private Deadline(long nanos) {
    this.nanos = nanos;
  }

  /** A timeout of zero or less has passed already, as in java.util.concurrent. */
  public static Deadline after(Duration timeout) {
    return new Deadline(
        Math.max(0, TimeUnit.NANOSECONDS.convert(Checks.notNull(timeout, "timeout"))));
  }

  public static Deadline afterMillis(long millis) {
    return new Deadline(Math.max(0, TimeUnit.MILLISECONDS.toNanos(millis)));
  }

  public long remainingNanos() {
    return nanos - (System.nanoTime() - start);
  }

  public boolean passed() {
    return remainingNanos() <= 0;
  }

  /** Gives the whole time again, from now, to all who wait for this deadline. */
  public void restart() {
    start = System.nanoTime();
  }

  /** This deadline, or the one in {@code millis} if that comes sooner. */
  public Deadline within(long millis) {
    long other = TimeUnit.MILLISECONDS.toNanos(millis);
    return other < remainingNanos() ? new Deadline(other) : this;
  }
}
