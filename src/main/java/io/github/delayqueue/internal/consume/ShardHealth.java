package io.github.delayqueue.internal.consume;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.jedis.HintSubscriber;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.Events;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps consumers off the shards of a node that is down, where each call takes the cluster client
 * seconds to give up. When one shard fails, all are checked in the background, since others share
 * its node. A shard that does not answer is passed over until its check succeeds.
 */
public final class ShardHealth {
  private static final long CHECK_MILLIS = 250;
  private static final long GRACE_MILLIS = 500;

  /**
   * The checking of one shard.
   *
   * @param failure what started the check
   * @param grace until when a consumer waits for the check, as the shard may well be up
   */
  private record Check(DelayQueueException failure, Deadline grace, CountDownLatch answered) {}

  private final Shards shards;
  private final WaitingRooms rooms;
  private final Events events;
  private final ThreadPools threads;
  private final Lifetime lifetime;

  /** By shard, null unless a check is running. */
  private final AtomicReferenceArray<@Nullable Check> checks;

  public ShardHealth(
      Shards shards, WaitingRooms rooms, Events events, ThreadPools threads, Lifetime lifetime) {
    this.shards = shards;
    this.rooms = rooms;
    this.events = events;
    this.threads = threads;
    this.lifetime = lifetime;
    checks = new AtomicReferenceArray<>(shards.count());
  }

  /** Why the shard is passed over, or null if it is not. */
  @Nullable DelayQueueException outage(int shard) {
    Check check = checks.get(shard);
    try {
      return check == null
              || check.answered.await(check.grace.remainingNanos(), TimeUnit.NANOSECONDS)
          ? null
          : check.failure;
    } catch (InterruptedException e) {
      throw Failures.interrupted(lifetime.subject(), e);
    }
  }

  void failed(int failedShard, DelayQueueException failure) {
    if (shards.count() == 1 || lifetime.isClosed()) {
      return;
    }
    // A check only reads, so it succeeds on a node that refuses writes. The pause before it keeps
    // consumers from spinning there.
    start(
        failedShard,
        new Check(failure, Deadline.afterMillis(0), new CountDownLatch(1)),
        CHECK_MILLIS);
    Deadline grace = Deadline.afterMillis(GRACE_MILLIS);
    for (int shard = 0; shard < shards.count(); shard++) {
      start(shard, new Check(failure, grace, new CountDownLatch(1)), 0);
    }
  }

  private void start(int shard, Check check, long delayMillis) {
    if (checks.compareAndSet(shard, null, check)
        && !threads.inBackground(() -> run(shard, check, delayMillis))) {
      end(shard, check);
    }
  }

  private void end(int shard, Check check) {
    checks.set(shard, null);
    check.answered.countDown();
  }

  private void run(int shard, Check check, long delayMillis) {
    try {
      Thread.sleep(delayMillis);
      Patience.UNLIMITED
          .whileOpen(lifetime)
          .retry(
              () -> shards.get(shard).stats(0),
              (tries, failure) -> {
                events.retrying(failure);
                Thread.sleep(CHECK_MILLIS);
              });
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (DelayQueueException lasting) {
      // A fault that waiting cannot cure is for a consumer to meet and throw.
    } finally {
      end(shard, check);
      rooms.hint(shard, HintSubscriber.LOOK_NOW);
    }
  }
}
