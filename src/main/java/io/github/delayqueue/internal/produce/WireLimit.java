package io.github.delayqueue.internal.produce;

/**
 * Decides how many small writes of one shard may be on the wire at once. Not thread-safe.
 *
 * <p>Across a slow link, a blocking add that waits for another's round trip loses that time for
 * nothing. Near the server, or on a small pool, more requests only queue up, and sharing a script
 * is faster. The round trip tells the two apart: it stays near the shortest one seen until requests
 * queue somewhere. So the limit grows while adds are waiting, at once at first and by one per span
 * after that, and is cut back when round trips stay long.
 */
final class WireLimit {
  private static final int MOST = 32;

  /** A lone add keeps the client and the server busy for up to this long. */
  private static final long NANOS_PER_ADD = 100_000;

  /** How much longer than the shortest a mean round trip may be, if nothing is queueing. */
  private static final double SLACK = 1.4;

  private static final int ROUND_TRIPS_PER_SPAN = 8;

  /** The shortest round trip is forgotten after so many spans, since a server can move. */
  private static final int SPANS_TO_REMEMBER = 2000;

  private int limit = 1;
  private boolean hasMetQueueing;
  private long shortestNanos = Long.MAX_VALUE;
  private int spans;

  private int onTheWire;
  private long lastChangeNanos;

  /** The time that writes have spent on the wire in this span, also those that have not ended. */
  private long wireNanos;

  private long busyNanos;
  private int endedWrites;
  private boolean addsHaveWaited;
  private boolean lastSpanWasSlow;

  int get() {
    return limit;
  }

  void started(long nowNanos) {
    advanceTo(nowNanos);
    onTheWire++;
  }

  /** The {@code waitingAdds} are those that have found no room on the wire. */
  void succeeded(long startNanos, long nowNanos, int waitingAdds) {
    advanceTo(nowNanos);
    onTheWire--;
    endedWrites++;
    shortestNanos = Math.min(shortestNanos, Math.max(1, nowNanos - startNanos));
    addsHaveWaited |= waitingAdds > 0;
    growBy(hasMetQueueing ? 0 : waitingAdds);
    if (busyNanos / ROUND_TRIPS_PER_SPAN >= shortestNanos) {
      endSpan();
    }
  }

  /** A server in trouble must not hold many of the application's connections. */
  void failed(long nowNanos) {
    advanceTo(nowNanos);
    onTheWire--;
    limit = 1;
    beginSpan();
  }

  private void advanceTo(long nowNanos) {
    // Threads read the clock before they take the lock, so their times can be out of order.
    if (onTheWire == 0 || nowNanos - lastChangeNanos > 0) {
      long nanos = onTheWire == 0 ? 0 : nowNanos - lastChangeNanos;
      wireNanos += onTheWire * nanos;
      busyNanos += nanos;
      lastChangeNanos = nowNanos;
    }
  }

  private void endSpan() {
    double stretch = (double) wireNanos / endedWrites / (double) shortestNanos;
    boolean isSlow = stretch > SLACK;
    // One slow span may be only a pause of the process.
    if (isSlow && lastSpanWasSlow) {
      limit = Math.max(1, (int) (limit / stretch / SLACK));
      hasMetQueueing = true;
    } else if (!isSlow && addsHaveWaited) {
      growBy(1);
    }
    lastSpanWasSlow = isSlow;
    if (++spans == SPANS_TO_REMEMBER) {
      // Only a wire with little on it shows the shortest round trip.
      spans = 0;
      limit = 1;
      hasMetQueueing = false;
      shortestNanos = Long.MAX_VALUE;
    }
    beginSpan();
  }

  private void beginSpan() {
    wireNanos = 0;
    busyNanos = 0;
    endedWrites = 0;
    addsHaveWaited = false;
  }

  private void growBy(int more) {
    limit = (int) Math.min(limit + (long) more, Math.min(MOST, 1 + shortestNanos / NANOS_PER_ADD));
  }
}
