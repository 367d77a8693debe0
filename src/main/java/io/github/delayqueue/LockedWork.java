package io.github.delayqueue;

import java.time.Duration;
import java.util.function.ToLongFunction;

/** Work of several scripts under the queue's lock, which it keeps alive between them. */
final class LockedWork {
  private final Shards shards;
  private final RedisLock.Handle held;
  private volatile Deadline renewal;

  LockedWork(Shards shards, RedisLock.Handle held) {
    this.shards = shards;
    this.held = held;
    renewal = nextRenewal();
  }

  /** Waits for twice the lock's timeout, which outlasts a holder that has crashed. */
  static long run(Shards shards, RedisLock lock, ToLongFunction<LockedWork> work) {
    long patience = 2 * shards.settings.lockTimeoutMillis;
    try (RedisLock.Handle held =
        lock.await(Deadline.afterMillis(patience), false)
            .orElseThrow(() -> failure(shards, "the lock stayed held for " + patience + " ms"))) {
      return work.applyAsLong(new LockedWork(shards, held));
    } catch (InterruptedException e) {
      throw RedisErrors.interrupted(shards.runner.subject, e);
    }
  }

  /** Called before each script. Throws if the lock is lost or the queue closed. */
  void keepLock() {
    shards.checkOpen();
    if (renewal.passed()) {
      renewal = nextRenewal();
      if (!held.extend(Duration.ofMillis(shards.settings.lockTimeoutMillis))) {
        throw failure(shards, "the lock expired in mid-work; repeat the call to finish it");
      }
    }
  }

  private Deadline nextRenewal() {
    return Deadline.afterMillis(shards.settings.lockTimeoutMillis / 3);
  }

  private static DelayQueueException failure(Shards shards, String what) {
    return new DelayQueueException(shards.runner.subject + ": " + what, null, false);
  }
}
