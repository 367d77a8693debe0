package io.github.delayqueue.internal.store;

import io.github.delayqueue.DelayQueueException;

/**
 * A write's place among writes that are on the wire together and must apply in order. They travel
 * on different connections, so Redis keeps the number of the last one applied, and turns away one
 * that comes too early.
 */
public interface Turn {
  /** For a write that no other comes before or after. */
  Turn ALONE =
      new Turn() {
        @Override
        public String sequence() {
          return "";
        }

        @Override
        public long number() {
          return 1;
        }

        @Override
        public boolean mayBeFollowed() {
          return false;
        }

        @Override
        public boolean await() {
          return false;
        }

        @Override
        public void cameEarly() {
          throw new IllegalStateException("Redis checks no order for a write on its own");
        }

        @Override
        public boolean outlasts(DelayQueueException outage) {
          return false;
        }
      };

  /** Names the sequence. It is unique among all processes. */
  String sequence();

  /** From 1, and one more than that of the write before. */
  long number();

  /** Whether a later write may ask Redis if this one has been applied. */
  boolean mayBeFollowed();

  /**
   * Waits until the write should be sent. Returns whether the write before it is still under way,
   * so that Redis must check the order.
   */
  boolean await();

  /** Redis has turned the write away, and {@link #await} will be called again. */
  void cameEarly();

  /** Redis could not be reached for a while. If this is true, {@link #await} is called again. */
  boolean outlasts(DelayQueueException outage);
}
