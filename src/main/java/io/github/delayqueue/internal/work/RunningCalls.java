package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Uninterruptibly;
import io.github.delayqueue.internal.queue.Claim;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.IdKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The handler calls that a queue object is running, by id. If the server's clock steps ahead, it
 * ends a lease that its holder still trusts, and may give the id to the same process again.
 */
public final class RunningCalls {
  private final List<Map<IdKey, Handling>> byShard;

  public RunningCalls(int shards) {
    byShard = Stream.<Map<IdKey, Handling>>generate(ConcurrentHashMap::new).limit(shards).toList();
  }

  /** Stops the calls that still run for ids which a caller has just claimed. */
  public void stopEarlier(Claim claim) {
    Map<IdKey, Handling> calls = byShard.get(claim.shard());
    if (!calls.isEmpty()) {
      stop(claim.batch(), calls::get);
    }
  }

  /** Stops the calls that still run for these ids, and takes their place. */
  void begin(Handling handling, int shard, List<Entry> entries) {
    stop(entries, id -> byShard.get(shard).put(id, handling));
  }

  /** Comes before the ids are settled, after which they may be claimed again at once. */
  void end(Handling handling, int shard, List<Entry> entries) {
    entries.forEach(entry -> byShard.get(shard).remove(new IdKey(entry.rawId()), handling));
  }

  private static void stop(List<Entry> entries, Function<IdKey, @Nullable Handling> earlierCall) {
    List<Handling> earlier = new ArrayList<>();
    for (Entry entry : entries) {
      Handling handling = earlierCall.apply(new IdKey(entry.rawId()));
      if (handling != null) {
        handling.lease.lose();
        earlier.add(handling);
      }
    }
    Deadline stuck = Deadline.afterMillis(Handling.STUCK_MILLIS);
    earlier.forEach(handling -> Uninterruptibly.await(() -> handling.awaitReturn(stuck)));
  }
}
