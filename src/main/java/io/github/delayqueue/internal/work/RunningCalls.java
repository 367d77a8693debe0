package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Uninterruptibly;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.IdKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The handler calls that a queue object is running, by id. If the server's clock steps ahead, it
 * ends a lease that its holder still trusts, and may give the id to the same process again.
 */
public final class RunningCalls {
  /** How long an interrupted handler may take before its thread counts as stuck. */
  static final long STUCK_MILLIS = 1000;

  /** One call's entry in the list. */
  final class Call {
    private final HeldLease lease;
    private final List<Entry> entries;
    private final Map<IdKey, Call> byId;
    private final CountDownLatch ended = new CountDownLatch(1);

    Call(HeldLease lease, List<Entry> entries) {
      this.lease = lease;
      this.entries = entries;
      byId = byShard.get(lease.claim.shard());
    }

    /**
     * Stops the earlier calls that still run for its ids, and takes their place. If a later claim
     * has one of the ids, this thread has stalled, and its own lease is the one that is over.
     */
    void begin() {
      stop(entries, lease.claim, this::takePlace);
    }

    /** Returns the call that had the place. */
    private @Nullable Call takePlace(IdKey id) {
      while (true) {
        Call other = byId.putIfAbsent(id, this);
        if (other != null && !other.isBefore(lease.claim)) {
          lease.lose();
          return other;
        } else if (other == null || byId.replace(id, other, this)) {
          return other;
        }
      }
    }

    private boolean isBefore(Claim claim) {
      return lease.claim.token() < claim.token();
    }

    /** Comes before the ids are settled, after which they may be claimed again at once. */
    void end() {
      entries.forEach(entry -> byId.remove(new IdKey(entry.rawId()), this));
      ended.countDown();
    }
  }

  private final List<Map<IdKey, Call>> byShard;

  public RunningCalls(int shards) {
    byShard = Stream.<Map<IdKey, Call>>generate(ConcurrentHashMap::new).limit(shards).toList();
  }

  /** Stops the calls that still run for ids which a caller has just claimed. */
  public void stopEarlier(Claim claim) {
    Map<IdKey, Call> byId = byShard.get(claim.shard());
    if (!byId.isEmpty()) {
      stop(claim.batch(), claim, byId::get);
    }
  }

  /** The {@link LeaseKeeper} interrupts a handler whose lease is lost. */
  private static void stop(
      List<Entry> entries, Claim claim, Function<IdKey, @Nullable Call> otherCall) {
    List<Call> earlier = new ArrayList<>();
    for (Entry entry : entries) {
      Call call = otherCall.apply(new IdKey(entry.rawId()));
      if (call != null && call.isBefore(claim)) {
        call.lease.lose();
        earlier.add(call);
      }
    }
    Deadline stuck = Deadline.afterMillis(STUCK_MILLIS);
    for (Call call : earlier) {
      Uninterruptibly.await(
          () -> {
            boolean unused = call.ended.await(stuck.remainingNanos(), TimeUnit.NANOSECONDS);
          });
    }
  }
}
