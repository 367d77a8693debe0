package io.github.delayqueue.internal.queue;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.jedis.HintSubscriber;
import io.github.delayqueue.internal.store.Events;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps consumers off the shards of a node that is down, where each call takes the cluster client
 * seconds to give up. When one shard fails, all are probed in the background, since others share
 * its node. A shard that does not answer is passed over until its probe succeeds.
 */
public final class ShardHealth {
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
  private final WaitingRooms rooms;
  private final Events events;
  private final ThreadPools threads;
  private final Lifetime lifetime;

  /** By shard, null unless a probe is running. */
  private final AtomicReferenceArray<@Nullable Probe> probes;

  public ShardHealth(
      Shards shards, WaitingRooms rooms, Events events, ThreadPools threads, Lifetime lifetime) {
    this.shards = shards;
    this.rooms = rooms;
    this.events = events;
    this.threads = threads;
    this.lifetime = lifetime;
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
      throw Failures.interrupted(lifetime.subject(), e);
    }
  }

  void failed(int failedShard, DelayQueueException failure) {
    if (shards.count() == 1 || lifetime.isClosed()) {
      return;
    }
    // A probe only reads, so it succeeds on a node that refuses writes. The pause before it keeps
    // consumers from spinning there.
    start(
        failedShard,
        new Probe(failure, Deadline.afterMillis(0), new CountDownLatch(1)),
        PROBE_MILLIS);
    Deadline grace = Deadline.afterMillis(GRACE_MILLIS);
    for (int shard = 0; shard < shards.count(); shard++) {
      start(shard, new Probe(failure, grace, new CountDownLatch(1)), 0);
    }
  }

  private void start(int shard, Probe probe, long delayMillis) {
    if (probes.compareAndSet(shard, null, probe)
        && !threads.inBackground(() -> run(shard, probe, delayMillis))) {
      end(shard, probe);
    }
  }

  private void end(int shard, Probe probe) {
    probes.set(shard, null);
    probe.answered.countDown();
  }

  private void run(int shard, Probe probe, long delayMillis) {
    try {
      Thread.sleep(delayMillis);
      Patience.UNLIMITED
          .whileOpen(lifetime)
          .retry(
              () -> shards.get(shard).stats(0),
              (tries, failure) -> {
                events.retrying(failure);
                Thread.sleep(PROBE_MILLIS);
              });
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (DelayQueueException lasting) {
      // A fault that waiting cannot cure is for a consumer to meet and throw.
    } finally {
      end(shard, probe);
      rooms.hint(shard, HintSubscriber.LOOK_NOW);
    }
  }
}
