package io.github.delayqueue.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends a versioned report for every id in each period, evenly spread, or as fast as it can if it
 * falls behind. It keeps no futures, since a merge window answers much later. A listener counts the
 * answers instead.
 */
final class Reporter {
  private static final int REPORTS_PER_LOOK_AT_THE_CLOCK = 500;

  private final Driver queue;
  private final List<String> ids;
  private final double nanosPerReport;
  private final byte[] payload = Ids.payload();
  private final long firstVersion = System.nanoTime() & Long.MAX_VALUE;
  private final LongAdder answered = new LongAdder();
  private final long startNanos = System.nanoTime();
  private long sent;

  Reporter(Driver queue, List<String> ids, Duration period) {
    this.queue = queue;
    this.ids = ids;
    nanosPerReport = (double) period.toNanos() / ids.size();
    queue.onAdded(answered::add);
  }

  /** Goes on until so long after the reporter was made, and returns the reports of this call. */
  long reportUntil(Duration time) {
    long before = sent;
    for (long now = elapsedNanos(); now < time.toNanos(); now = elapsedNanos()) {
      long early = (long) ((double) sent * nanosPerReport) - now;
      if (early > 0) {
        LockSupport.parkNanos(early);
        continue;
      }
      for (int i = 0; i < REPORTS_PER_LOOK_AT_THE_CLOCK; i++, sent++) {
        String id = ids.get((int) (sent % ids.size()));
        var unused = queue.addAsync(id, payload, firstVersion + sent);
      }
    }
    return sent - before;
  }

  /** Closes the queue, and returns the number of reports. Fails unless Redis has taken them all. */
  long finish() {
    queue.close();
    if (answered.sum() != sent) {
      throw new IllegalStateException("Redis took " + answered + " reports of " + sent);
    }
    return sent;
  }

  private long elapsedNanos() {
    return System.nanoTime() - startNanos;
  }
}
