package io.github.delayqueue.internal.produce;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a thread that waits for a shared write give its processor to others a few times before it
 * sleeps. With many threads near the server, the answer often comes meanwhile, and sleeping and
 * waking are most of what such an add costs.
 *
 * <p>Beside threads that compute, a yield gives away a whole time slice, which is far worse than
 * sleeping. So yielding stops for a while when most waits in a short span were slow.
 */
final class Yielding {
  private static final int MOST_YIELDS = 8;
  private static final long SLOW_NANOS = 750_000;
  private static final long SPAN_NANOS = 20_000_000;
  private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

  /** The slow waits of the current span, less the quick ones. */
  private final AtomicInteger balance = new AtomicInteger();

  /** It lies in the future during a pause. */
  private final AtomicLong spanStartNanos = new AtomicLong(System.nanoTime());

  /** It is none after one slow span, and grows with each further one in a row. */
  private volatile long nextPauseNanos;

  @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed depends on the scheduler.
  void briefly(Future<?> answer) {
    long start = System.nanoTime();
    long spanStart = spanStartNanos.get();
    if (start - spanStart < 0) {
      return;
    }
    long now = start;
    for (int i = 0; i < MOST_YIELDS && now - start < SLOW_NANOS && !answer.isDone(); i++) {
      Thread.yield();
      now = System.nanoTime();
    }
    boolean mostWereSlow = balance.addAndGet(now - start < SLOW_NANOS ? -1 : 1) > 0;
    long pause = mostWereSlow ? nextPauseNanos : 0;
    if (now - spanStart > SPAN_NANOS && spanStartNanos.compareAndSet(spanStart, now + pause)) {
      nextPauseNanos = mostWereSlow ? Math.min(2 * pause + SPAN_NANOS, LONGEST_PAUSE_NANOS) : 0;
      balance.set(0);
    }
  }
}
