package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.support.RedisProcess;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.resps.Tuple;

/**
 * Records the main queue's renewals as the servers have them, so that the record depends on neither
 * jar. It reads the leases several times between two renewals. A renewal that it misses only makes
 * a rule milder.
 */
final class LeaseWatcher implements AutoCloseable {
  private static final long INTERVAL_NANOS = 100_000_000;

  private final List<String> keys;
  private final Map<Lease, Long> renewals = new ConcurrentHashMap<>();
  private final LeaseEnds ends = new LeaseEnds(Setup.LEASE.toMillis() * 1000, renewals);
  private final List<CompletableFuture<Void>> watching;
  private volatile boolean closed;

  /** Each node has its own thread, so that a frozen one hides no other. */
  LeaseWatcher(Setup setup, List<RedisProcess> nodes) {
    keys =
        IntStream.range(0, setup.shards)
            .mapToObj(shard -> setup.leasesKey(Setup.MAIN, shard))
            .toList();
    watching =
        nodes.stream()
            .map(
                node ->
                    CompletableFuture.runAsync(() -> watch(node), task -> new Thread(task).start()))
            .toList();
  }

  /** See {@link History#renewals}. */
  Map<Lease, Long> renewals() {
    return Map.copyOf(renewals);
  }

  private void watch(RedisProcess node) {
    while (!closed) {
      try (Jedis admin = node.admin()) {
        while (!closed) {
          for (int shard = 0; shard < keys.size(); shard++) {
            read(admin, shard);
          }
          LockSupport.parkNanos(INTERVAL_NANOS);
        }
      } catch (JedisConnectionException | JedisDataException down) {
        LockSupport.parkNanos(INTERVAL_NANOS);
      }
    }
  }

  private void read(Jedis admin, int shard) {
    List<Tuple> members;
    try {
      members = admin.zrangeWithScores(keys.get(shard), 0, -1);
    } catch (JedisDataException servedElsewhere) {
      return;
    }
    for (Tuple member : members) {
      // A member with an id in it is an attempt that waits, which nobody holds.
      if (!member.getElement().contains(" ")) {
        Lease lease = new Lease(shard, Long.parseLong(member.getElement()));
        long end = Math.round(member.getScore()) * 1000;
        if (end > ends.firstEnd(lease)) {
          renewals.merge(lease, end, Math::max);
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    watching.forEach(CompletableFuture::join);
  }
}
