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

    /** Stops the calls that still run for its ids, and takes their place. */
    void begin() {
      stop(entries, id -> byId.put(id, this));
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
      stop(claim.batch(), byId::get);
    }
  }

  /** The {@link LeaseKeeper} interrupts a handler whose lease is lost. */
  private static void stop(List<Entry> entries, Function<IdKey, @Nullable Call> earlierCall) {
    List<Call> earlier = new ArrayList<>();
    for (Entry entry : entries) {
      Call call = earlierCall.apply(new IdKey(entry.rawId()));
      if (call != null) {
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
