package io.github.delayqueue.internal.produce;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a failed write means for the adds that wait behind it. When it finds Redis down, the calls
 * that have waited for at least half of its tries fail with it. So in an outage a call takes about
 * as long behind a backlog as with none. Reports from a merge window wait on, for a limited time.
 *
 * @param beganNanos when the first of the failed tries began that led up to this one
 * @param sharedUntilNanos the calls that began to wait by then share the failure
 * @param endsReports whether the reports of a merge window share it too
 */
record Outage(
    Throwable failure, long beganNanos, long endNanos, long sharedUntilNanos, boolean endsReports) {

  /** A minute and some slack. The last try must end well before a receipt's two minutes do. */
  static final long REPORT_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(70);

  /** Tries that follow each other so closely have met the same outage. */
  private static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** For tries that have failed from {@code sinceNanos} until now. */
  static Outage after(
      @Nullable Outage earlier, Throwable failure, long sinceNanos, boolean isClosing) {
    long now = System.nanoTime();
    boolean goesOn = earlier != null && sinceNanos - earlier.endNanos < GAP_NANOS;
    long began = goesOn ? Objects.requireNonNull(earlier).beganNanos : sinceNanos;
    // Close does not wait for every group to find out in turn that Redis is down.
    long sharedUntil = isClosing ? now : sinceNanos + (now - sinceNanos) / 2;
    if (earlier != null && earlier.sharedUntilNanos - sharedUntil > 0) {
      sharedUntil = earlier.sharedUntilNanos;
    }
    return new Outage(
        failure, began, now, sharedUntil, isClosing || now - began >= REPORT_PATIENCE_NANOS);
  }

  boolean covers(long waitingSinceNanos, boolean isReport) {
    return waitingSinceNanos - sharedUntilNanos <= 0 && (endsReports || !isReport);
  }
}
