package io.github.delayqueue.internal.consume;

import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Settings;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Where the consumers that share an offset wait, and the time at which each shard is next worth a
 * look. One thread, the leader, sleeps until the earliest of those times; the others wait behind
 * it. However many wait, a shard gets one look.
 */
public final class WaitingRoom {
  final long offsetMillis;
  private final long maxPollNanos;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition leaderTimer = lock.newCondition();
  private final Condition followers = lock.newCondition();

  /** By shard, in {@link System#nanoTime}. Never further off than the longest poll interval. */
  private final long[] lookAt;

  private boolean hasLeader;

  /** The shard to consider first, so that a busy one starves no other. */
  private int turn;

  /** When Redis last answered a look from this room. */
  volatile long answeredAt = System.nanoTime();

  WaitingRoom(long offsetMillis, Settings settings) {
    this.offsetMillis = offsetMillis;
    maxPollNanos = TimeUnit.MILLISECONDS.toNanos(settings.maxPollMillis);
    lookAt = new long[settings.shards];
    Arrays.fill(lookAt, System.nanoTime());
  }

  /** Returns a shard that the caller must now look at, or -1 when the wait is over. */
  int awaitTurn(Patience patience) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      while (!patience.isOver()) {
        long now = System.nanoTime();
        long sleep = patience.remainingNanos();
        for (int i = 0; i < lookAt.length; i++) {
          int shard = (turn + i) % lookAt.length;
          if (lookAt[shard] - now <= 0) {
            turn = shard + 1;
            looking(shard);
            return shard;
          }
          sleep = Math.min(sleep, lookAt[shard] - now);
        }
        if (hasLeader) {
          followers.awaitNanos(patience.remainingNanos());
        } else {
          hasLeader = true;
          try {
            leaderTimer.awaitNanos(sleep);
          } finally {
            hasLeader = false;
          }
        }
      }
      return -1;
    } finally {
      if (!hasLeader) {
        followers.signal();
      }
      lock.unlock();
    }
  }

  /** A look begins, which covers every hint so far. Its result and later hints set the next one. */
  void looking(int shard) {
    lock.lock();
    try {
      lookAt[shard] = System.nanoTime() + maxPollNanos;
    } finally {
      lock.unlock();
    }
  }

  /** Brings the shard's next look forward, never back. */
  void lookWithin(int shard, long micros) {
    long at = System.nanoTime() + Math.min(maxPollNanos, Math.max(0, micros) * 1000);
    lock.lock();
    try {
      if (at - lookAt[shard] < 0) {
        lookAt[shard] = at;
        leaderTimer.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Makes every waiter check whether it should stop. */
  void wakeAll() {
    lock.lock();
    try {
      leaderTimer.signal();
      followers.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
