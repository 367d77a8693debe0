package io.github.delayqueue.chaos;

import io.github.delayqueue.DelayQueue;

/** Lets several threads rely on one queue object's syncs, which report each failure only once. */
final class Syncs {
  private final DelayQueue queue;
  private volatile long failures;

  Syncs(DelayQueue queue) {
    this.queue = queue;
  }

  /** Returns whether syncs say that the async adds of this step are all in Redis. */
  boolean confirm(Runnable adds) {
    long before = failures;
    adds.run();
    synchronized (this) {
      long after = failures + (Sender.succeeds(queue.sync()) ? 0 : 1);
      failures = after;
      return after == before;
    }
  }
}
