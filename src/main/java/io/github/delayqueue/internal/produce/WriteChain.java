package io.github.delayqueue.internal.produce;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.base.Uninterruptibly;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.ResultDetail;
import io.github.delayqueue.internal.store.Turn;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps several writes of one shard on the wire, and has them apply and end in order.
 *
 * <p>Each write has a thread and a connection of its own, so one can overtake another. Redis then
 * turns it away (see {@link Turn}), and it is sent again when the write before it has ended. That
 * alone keeps the order. To make it rare, writes leave a gap between them, which widens whenever
 * one comes early and slowly narrows again.
 *
 * <p>A pipeline on one connection is about as fast if one thread sends while another reads, but it
 * is not simpler. It still needs the turns, since a write can fail or stop short while the next one
 * applies. It needs its own retries and failover. And a client that lends no connection would have
 * to send one write at a time, at a third of the rate across a network.
 */
final class WriteChain {
  /** The most writes that a user of the chain should have open. */
  static final int LENGTH = 4;

  /** A little less than the server needs for a write of the default size. */
  private static final double FIRST_GAP_NANOS = 400_000;

  private static final double WIDEST_GAP_NANOS = 10_000_000;

  /** These two balance where about one write in a hundred overtakes another. */
  private static final double WIDEN = 1.3;

  private static final double NARROW = 0.998;

  /** One write, and what becomes of it. No code of the application runs in these methods. */
  interface Write {
    List<Addition> additions();

    ResultDetail wanted();

    /** False spares Redis from noting its turn. The next write then waits until it has ended. */
    boolean mayBeFollowed();

    /** The failure of an earlier write, if this one is to fail with it instead of being sent. */
    @Nullable Throwable sharedFailure();

    /** Whether to send it again, unchanged, although Redis has not been reached since then. */
    boolean outlasts(DelayQueueException outage, long sinceNanos);

    /** Called once, after the same call for the write before. A failure has no results. */
    void ended(byte[] results, @Nullable Throwable failure);
  }

  /** Ends a write that shares the failure of an earlier one. */
  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1;

    GivenUp(Throwable failure) {
      super(null, failure, false, false);
    }
  }

  private final class OpenWrite implements Turn {
    final Write write;
    final long number = ++lastNumber;
    final Condition changed = lock.newCondition();

    /** Whether it is on the wire or applied, and not known to be turned away. */
    boolean isSent;

    boolean waitsToBeFirst;
    long sentNanos;

    /** The thread that ends this write also sends one that is appended meanwhile. */
    @Nullable Thread endingOn;

    @Nullable OpenWrite handedOn;

    OpenWrite(Write write) {
      this.write = write;
    }

    @Override
    public String sequence() {
      return sequence;
    }

    @Override
    public long number() {
      return number;
    }

    @Override
    public boolean mayBeFollowed() {
      return write.mayBeFollowed();
    }

    @Override
    public boolean await() {
      lock.lock();
      try {
        Uninterruptibly.await(this::awaitMoment);
        Throwable shared = write.sharedFailure();
        if (shared != null) {
          throw new GivenUp(shared);
        }
        lastSendNanos = System.nanoTime();
        sentNanos = lastSendNanos;
        gapNanos *= NARROW;
        markSent();
        return !isFirst();
      } finally {
        lock.unlock();
      }
    }

    private void awaitMoment() throws InterruptedException {
      while (!isFirst()) {
        long gapLeft = lastSendNanos + (long) gapNanos - System.nanoTime();
        if (waitsToBeFirst || !allBeforeAreSent()) {
          changed.await();
        } else if (gapLeft > 0) {
          changed.awaitNanos(gapLeft);
        } else {
          return;
        }
      }
    }

    @Override
    public void cameEarly() {
      lock.lock();
      try {
        // Otherwise an earlier write was turned away, and this one only followed it.
        if (isSent) {
          waitsToBeFirst = true;
          gapNanos = Math.min(WIDEST_GAP_NANOS, Math.max(FIRST_GAP_NANOS, gapNanos * WIDEN));
          open.subList(open.indexOf(this), open.size())
              .forEach(openWrite -> openWrite.isSent = false);
        }
      } finally {
        lock.unlock();
      }
    }

    @Override
    public boolean outlasts(DelayQueueException outage) {
      // Only this write's own thread reads the flag. One write is enough to find Redis back.
      waitsToBeFirst = true;
      return write.outlasts(outage, sentNanos);
    }

    void markSent() {
      isSent = true;
      int next = open.indexOf(this) + 1;
      if (next < open.size()) {
        open.get(next).changed.signal();
      }
    }

    boolean isFirst() {
      return open.get(0).equals(this);
    }

    private boolean allBeforeAreSent() {
      return open.subList(0, open.indexOf(this)).stream()
          .allMatch(openWrite -> openWrite.isSent && openWrite.mayBeFollowed());
    }
  }

  private final ZSetStore store;
  private final ThreadPools threads;
  private final String sequence = UUID.randomUUID().toString();

  private final ReentrantLock lock = new ReentrantLock();

  /** The writes that have not ended, in order. */
  private final List<OpenWrite> open = new ArrayList<>();

  private long lastNumber;
  private long lastSendNanos;
  private double gapNanos = FIRST_GAP_NANOS;

  WriteChain(ZSetStore store, ThreadPools threads) {
    this.store = store;
    this.threads = threads;
  }

  /**
   * Sends the write after those that were appended before, or returns false if no thread can be
   * started for it. Does not wait.
   */
  boolean append(Write write) {
    lock.lock();
    try {
      OpenWrite openWrite = new OpenWrite(write);
      OpenWrite first = open.isEmpty() ? null : open.get(0);
      if (first != null
          && Thread.currentThread().equals(first.endingOn)
          && first.handedOn == null) {
        first.handedOn = openWrite;
      } else if (!threads.inBackground(() -> sendFrom(openWrite))) {
        lastNumber--;
        return false;
      }
      return open.add(openWrite);
    } finally {
      lock.unlock();
    }
  }

  private void sendFrom(OpenWrite first) {
    OpenWrite openWrite = first;
    while (openWrite != null) {
      send(openWrite);
      OpenWrite next = openWrite.handedOn;
      // The task still refers to its first write, which must not keep all the later ones alive.
      openWrite.handedOn = null;
      openWrite = next;
    }
  }

  private void send(OpenWrite openWrite) {
    byte[] results = {};
    Throwable failure = null;
    try {
      results = store.add(openWrite.write.additions(), openWrite.write.wanted(), openWrite);
    } catch (GivenUp e) {
      failure = e.getCause();
    } catch (Throwable e) {
      failure = e;
    }
    awaitBeingFirst(openWrite);
    try {
      openWrite.write.ended(results, failure);
    } finally {
      removeFirst();
    }
  }

  private void awaitBeingFirst(OpenWrite openWrite) {
    lock.lock();
    try {
      openWrite.markSent();
      while (!openWrite.isFirst()) {
        openWrite.changed.awaitUninterruptibly();
      }
      openWrite.endingOn = Thread.currentThread();
    } finally {
      lock.unlock();
    }
  }

  private void removeFirst() {
    lock.lock();
    try {
      open.remove(0);
      if (!open.isEmpty()) {
        open.get(0).changed.signal();
      }
    } finally {
      lock.unlock();
    }
  }
}
