package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.ThreadPools;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Limits one shard's async adds, from the call until their listeners and callbacks have run.
 *
 * <p>A callback that adds must not wait for room that only its own end can make. So each depth of
 * thread has an account of its own, and waits only for deeper threads. Nothing is deeper than the
 * last depth, whose adds therefore count only until Redis has answered.
 */
final class Backlog {
  static final int MAX_ADDS = 10_000;
  static final long MAX_BYTES = 32 << 20;

  /** The adds that threads of one depth have made. */
  final class Account {
    final int depth;
    private int adds;
    private long bytes;

    private Account(int depth) {
      this.depth = depth;
    }

    boolean countsUntilCallbacksHaveRun() {
      return depth < ThreadPools.MAX_DEPTH;
    }

    void release(int releasedAdds, long releasedBytes) {
      lock.lock();
      try {
        adds -= releasedAdds;
        bytes -= releasedBytes;
        room.signalAll();
      } finally {
        lock.unlock();
      }
    }
  }

  private final int maxAdds;
  private final long maxBytes;
  private final Lifetime lifetime;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition room = lock.newCondition();
  private final List<Account> byDepth = new ArrayList<>();

  Backlog(int maxAdds, long maxBytes, Lifetime lifetime) {
    this.maxAdds = maxAdds;
    this.maxBytes = maxBytes;
    this.lifetime = lifetime;
    for (int depth = 0; depth <= ThreadPools.MAX_DEPTH; depth++) {
      byDepth.add(new Account(depth));
    }
  }

  /** Waits for room for an add of the current thread, or until the queue is closed. */
  Account admit(int size) {
    Account account = byDepth.get(ThreadPools.depth());
    lock.lock();
    try {
      while ((account.adds >= maxAdds || account.bytes >= maxBytes) && !lifetime.isClosed()) {
        room.await();
      }
      account.adds++;
      account.bytes += size;
      return account;
    } catch (InterruptedException e) {
      throw Failures.interrupted(lifetime.subject(), e);
    } finally {
      lock.unlock();
    }
  }

  /** Counts an add that takes no further memory, and so does not wait. */
  Account admitForFree() {
    Account account = byDepth.get(ThreadPools.depth());
    lock.lock();
    try {
      account.adds++;
      return account;
    } finally {
      lock.unlock();
    }
  }

  /** Lets those who wait for room see that the queue is closed. */
  void wakeAll() {
    byDepth.get(0).release(0, 0);
  }
}
