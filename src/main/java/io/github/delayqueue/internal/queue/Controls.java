package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.store.LockProtocol;
import io.github.delayqueue.internal.store.ZSetStore;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** The calls that act on a whole queue: pause, resume, clear, delete, and making every id due. */
public final class Controls {
  private final Shards shards;
  private final FanOut allShards;
  private final Runnable awaitAdds;
  private final LockProtocol lock;

  /** {@code awaitAdds} waits until the adds that were accepted so far are in Redis. */
  public Controls(Shards shards, FanOut allShards, Runnable awaitAdds, LockProtocol lock) {
    this.shards = shards;
    this.allShards = allShards;
    this.awaitAdds = awaitAdds;
    this.lock = lock;
  }

  public void pause() {
    allShards.run(shard -> shards.get(shard).pause());
  }

  public void resume() {
    allShards.run(shard -> shards.get(shard).resume());
  }

  public long clear() {
    awaitAdds.run();
    if (shards.count() == 1) {
      return shards.get(0).clear();
    }
    try (HeldLock held = HeldLock.take(lock)) {
      held.keepAlive();
      return allShards.sum(shard -> shards.get(shard).clear());
    }
  }

  public void delete() {
    awaitAdds.run();
    allShards.run(shard -> shards.get(shard).delete());
    shards.get(0).deleteRoot();
  }

  /** Returns how long the work took, or nothing if the lock stayed held until the deadline. */
  public Optional<Duration> makeAllDue(
      long offsetMillis, ZSetStore.Backoffs backoffs, Deadline deadline)
      throws InterruptedException {
    Optional<String> owner = lock.acquire(deadline, LockProtocol.InOutage.KEEP_WAITING);
    if (owner.isEmpty()) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    try (HeldLock held = new HeldLock(lock, owner.get())) {
      allShards.run(
          shard -> {
            if (backoffs == ZSetStore.Backoffs.CUT_SHORT) {
              shards.get(shard).makeWaitingDue(offsetMillis);
            }
            OptionalLong skipped = OptionalLong.of(0);
            do {
              held.keepAlive();
              skipped = shards.get(shard).makeDue(offsetMillis, backoffs, skipped.getAsLong());
            } while (skipped.isPresent() && !deadline.passed());
          });
    }
    return Optional.of(Duration.ofNanos(System.nanoTime() - start));
  }
}
