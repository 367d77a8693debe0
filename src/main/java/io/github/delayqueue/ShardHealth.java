package io.github.delayqueue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps consumers off the shards of a node that is down, where each call takes the cluster client
 * seconds to give up. When one shard fails, all are probed in the background, since others share
 * its node. A shard that does not answer is passed over until its probe succeeds.
 */
final class ShardHealth {
  private static final long PROBE_MILLIS = 250;

  private final Shards shards;

  /** By shard, null unless a probe is running: the failure that started it. */
  private final AtomicReferenceArray<@Nullable DelayQueueException> suspected;

  ShardHealth(Shards shards) {
    this.shards = shards;
    suspected = new AtomicReferenceArray<>(shards.count());
  }

  /** Why the shard is passed over, or null if it is not. */
  @Nullable DelayQueueException outage(int shard) {
    return suspected.get(shard);
  }

  /** Returns once the shards that are up have had time to say so. */
  void failed(DelayQueueException failure) {
    if (shards.count() == 1 || shards.isClosed()) {
      return;
    }
    List<Integer> unprobed = new ArrayList<>();
    for (int shard = 0; shard < shards.count(); shard++) {
      if (suspected.compareAndSet(shard, null, failure)) {
        unprobed.add(shard);
      }
    }
    CountDownLatch answers = new CountDownLatch(unprobed.size());
    unprobed.forEach(shard -> shards.threads.inBackground(() -> probe(shard, answers)));
    try {
      boolean unused = answers.await(PROBE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void probe(int shard, CountDownLatch answers) {
    try {
      while (!shards.isClosed() && isDown(shard)) {
        Thread.sleep(PROBE_MILLIS);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } finally {
      suspected.set(shard, null);
      shards.rooms.hint(shard, HintListener.LOOK_NOW);
      answers.countDown();
    }
  }

  /** A fault that waiting cannot cure is for a consumer to meet and throw. */
  private boolean isDown(int shard) {
    try {
      shards.get(shard).stats(0);
      return false;
    } catch (DelayQueueException e) {
      if (e.isCurable()) {
        shards.events.ridingOut(e);
      }
      return e.isCurable();
    }
  }
}
