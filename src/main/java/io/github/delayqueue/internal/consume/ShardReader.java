package io.github.delayqueue.internal.consume;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.ClaimTerms;
import io.github.delayqueue.internal.store.DequeueRequest;
import io.github.delayqueue.internal.store.DequeueResult;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.OwedReply;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Dequeues from one shard at a time, and knows which shard is next and which are down. */
public final class ShardReader {
  /** How many steps of reclaiming may come before a look, so that a long sweep stalls nobody. */
  private static final int RECLAIM_STEPS = 16;

  private final Shards shards;
  private final ShardHealth health;
  private final Events events;
  private final long leaseMillis;

  /** The shard after the one served last. A lost update costs only a little fairness. */
  private volatile int nextShard;

  public ShardReader(Shards shards, ShardHealth health, Events events, long leaseMillis) {
    this.shards = shards;
    this.health = health;
    this.events = events;
    this.leaseMillis = leaseMillis;
  }

  int shardCount() {
    return shards.count();
  }

  int nextShard() {
    return nextShard;
  }

  /** Why the shard is passed over, or null if it is not. */
  @Nullable DelayQueueException outageOf(int shard) {
    return health.outage(shard);
  }

  void failed(int shard, DelayQueueException failure) {
    health.failed(shard, failure);
  }

  void willRetry(DelayQueueException failure) {
    events.retrying(failure);
  }

  /** For a caller that runs no handler, and so can tell the listeners at once. */
  LookResult report(LookResult found, DequeueRequest request) {
    found.tell(events);
    found.throwFailure();
    // Whoever runs a handler tells the listeners itself, once the lease is being renewed.
    if (request.mode() != DequeueRequest.Mode.PEEK
        && request.terms().claimant() == ClaimTerms.Claimant.CALLER) {
      events.handedOut(found.batch(), found.result().cutoff());
    }
    return found;
  }

  /** One dequeue, and the reclaiming that it asks for, which it adds to the {@code news}. */
  LookResult read(
      int shard,
      DequeueRequest request,
      Patience patience,
      OwedReply owed,
      List<Consumer<Events>> news) {
    ZSetStore store = shards.get(shard);
    long sentNanos = System.nanoTime();
    Deadline trusted = Deadline.afterMillis(Math.max(100, leaseMillis / 3));
    DequeueResult result = store.dequeue(request, patience, owed);
    if (result.status() == DequeueResult.Status.RECLAIM) {
      boolean hasMore = true;
      for (int step = 0; hasMore && step < RECLAIM_STEPS; step++) {
        ZSetStore.Reclaimed reclaimed = store.reclaim(request.offsetMillis(), patience);
        news.add(reclaimed::tell);
        hasMore = reclaimed.hasMore();
      }
    }
    if (result.batch().isEmpty() || request.mode() == DequeueRequest.Mode.PEEK) {
      return LookResult.without(shard, result, news);
    }
    // A slow or repeated reply may be of a lease that has since gone to somebody else.
    if (request.mode() == DequeueRequest.Mode.CLAIM && trusted.passed()) {
      sentNanos = System.nanoTime();
      if (store.renew(List.of(result.batch().get(0).token()), leaseMillis, patience).isEmpty()) {
        return LookResult.without(shard, DequeueResult.of(DequeueResult.Status.AGAIN), news);
      }
    }
    nextShard = shard + 1;
    return new LookResult(shard, result, sentNanos, news, null);
  }
}
