package io.github.delayqueue.support;

import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.MigrateParams;

/** A slot on its way from one primary to another. Its keys stay put until they are moved. */
public final class SlotMigration {
  private static final int KEYS_A_STEP = 100;
  private static final int TIMEOUT_MILLIS = 5_000;

  private final RedisCluster cluster;
  private final int slot;
  private final RedisProcess source;
  private final RedisProcess target;
  private final String targetId;

  SlotMigration(RedisCluster cluster, int slot, RedisProcess target) {
    this.cluster = cluster;
    this.slot = slot;
    this.source = cluster.primaryOf(slot);
    this.target = target;
    if (source == target) {
      throw new IllegalArgumentException("Slot " + slot + " is already on " + target);
    }
    this.targetId = target.ask(Jedis::clusterMyId);
    String sourceId = source.ask(Jedis::clusterMyId);
    target.ask(admin -> admin.clusterSetSlotImporting(slot, sourceId));
    source.ask(admin -> admin.clusterSetSlotMigrating(slot, targetId));
  }

  /** Moves at most so many of the slot's keys, and returns how many it found to move. */
  public int moveKeys(int limit) {
    try (Jedis admin = source.admin()) {
      byte[][] keys = admin.clusterGetKeysInSlotBinary(slot, limit).toArray(byte[][]::new);
      if (keys.length > 0) {
        MigrateParams params = new MigrateParams();
        target.password().ifPresent(params::auth);
        admin.migrate(PortClaim.HOST, target.address().getPort(), 0, TIMEOUT_MILLIS, params, keys);
      }
      return keys.length;
    }
  }

  /** Moves the remaining keys, hands the slot over, and waits until all running nodes know. */
  public void finish() {
    int moved;
    do {
      moved = moveKeys(KEYS_A_STEP);
    } while (moved > 0);
    // The target first: otherwise the two redirect clients to each other.
    Stream.concat(Stream.of(target, source), cluster.primaries().stream())
        .distinct()
        .filter(RedisProcess::isRunning)
        .forEach(node -> node.ask(admin -> admin.clusterSetSlotNode(slot, targetId)));
    cluster.awaitOwner(slot, target);
  }
}
