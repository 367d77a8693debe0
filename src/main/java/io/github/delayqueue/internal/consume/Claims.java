package io.github.delayqueue.internal.consume;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.DequeueRequest;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Outcome;
import io.github.delayqueue.internal.store.SettleResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Claims batches. Each is settled in the shard that it came from, wherever its ids belong. */
public final class Claims {
  private final Dequeuer dequeuer;
  private final Shards shards;
  private final Settings settings;
  private final List<SharedSettles> sharedSettles = new ArrayList<>();

  public Claims(Dequeuer dequeuer, Shards shards, Settings settings) {
    this.dequeuer = dequeuer;
    this.shards = shards;
    this.settings = settings;
    for (int shard = 0; shard < shards.count(); shard++) {
      sharedSettles.add(new SharedSettles(shards.get(shard)));
    }
  }

  /** A claim that lingers as the queue's settings say. */
  public DequeueRequest request(long offsetMillis) {
    return DequeueRequest.of(DequeueRequest.Mode.CLAIM, offsetMillis)
        .withLinger(settings.lingerMillis);
  }

  public Optional<Claim> await(DequeueRequest request, Deadline deadline)
      throws InterruptedException {
    return claimOf(dequeuer.await(request, deadline), request);
  }

  public Optional<Claim> now(DequeueRequest request) {
    return claimOf(dequeuer.now(request), request);
  }

  public WaitingWorker waitingWorker(long offsetMillis, Lifetime worker) {
    return dequeuer.waitingWorker(offsetMillis, worker);
  }

  public Optional<Claim> claimOf(LookResult found, DequeueRequest request) {
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Claim(shards.get(found.shard()), found, settings.retry, request.offsetMillis()));
  }

  /** Settles tasks, in a script that they share with those that other threads settle meanwhile. */
  public SettleResult settleShared(
      Claim claim, List<Entry> entries, Outcome outcome, Patience patience) {
    return sharedSettles.get(claim.shard()).settle(claim, entries, outcome, patience);
  }

  /** Renews whole leases of one shard, and returns the tokens of those that were still held. */
  public Set<Long> renew(int shard, List<Long> tokens, Patience patience) {
    return shards.get(shard).renew(tokens, settings.leaseMillis, patience);
  }
}
