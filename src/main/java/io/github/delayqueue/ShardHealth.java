package io.github.delayqueue;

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
  private static final long GRACE_MILLIS = 500;

  /**
   * One shard's probing.
   *
   * @param failure what started the probe
   * @param grace until when a consumer waits for the probe, as the shard may well be up
   */
  private record Probe(DelayQueueException failure, Deadline grace, CountDownLatch answered) {}

  private final Shards shards;

  /** By shard, null unless a probe is running. */
  private final AtomicReferenceArray<@Nullable Probe> probes;

  ShardHealth(Shards shards) {
    this.shards = shards;
    probes = new AtomicReferenceArray<>(shards.count());
  }

  /** Why the shard is passed over, or null if it is not. */
  @Nullable DelayQueueException outage(int shard) {
    Probe probe = probes.get(shard);
    try {
      return probe == null
              || probe.answered.await(probe.grace.remainingNanos(), TimeUnit.NANOSECONDS)
          ? null
          : probe.failure;
    } catch (InterruptedException e) {
      throw RedisErrors.interrupted(shards.runner.subject, e);
    }
  }

  void failed(int failedShard, DelayQueueException failure) {
    if (shards.count() == 1 || shards.isClosed()) {
      return;
    }
    // A probe only reads, so it succeeds on a node that refuses writes. The pause before it keeps
    // consumers from spinning there.
    start(failedShard, new Probe(failure, Deadline.afterMillis(0), new CountDownLatch(1)), true);
    Deadline grace = Deadline.afterMillis(GRACE_MILLIS);
    for (int shard = 0; shard < shards.count(); shard++) {
      start(shard, new Probe(failure, grace, new CountDownLatch(1)), false);
    }
  }

  private void start(int shard, Probe probe, boolean pauseFirst) {
    if (probes.compareAndSet(shard, null, probe)) {
      shards.threads.inBackground(() -> run(shard, probe, pauseFirst));
    }
  }

  private void run(int shard, Probe probe, boolean pauseFirst) {
    try {
      Thread.sleep(pauseFirst ? PROBE_MILLIS : 0);
      while (!shards.isClosed() && isDown(shard)) {
        Thread.sleep(PROBE_MILLIS);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } finally {
      probes.set(shard, null);
      probe.answered.countDown();
      shards.rooms.hint(shard, HintListener.LOOK_NOW);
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
