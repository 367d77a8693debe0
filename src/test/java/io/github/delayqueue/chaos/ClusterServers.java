package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.SlotMigration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A Cluster of three primaries with a replica each, and the faults that only a Cluster has. */
final class ClusterServers implements Servers {
  private final RedisCluster cluster;
  private final Timeline timeline;
  private final Random random;

  ClusterServers(Setup setup, Timeline timeline, long seed) {
    List<String> options = new ArrayList<>(DURABLE);
    options.addAll(List.of("--cluster-node-timeout", "3000"));
    if (setup.isFormat2) {
      // Otherwise a slow restart turns into a crash failover.
      options.addAll(List.of("--cluster-replica-no-failover", "yes"));
    }
    cluster = RedisCluster.start(options.toArray(String[]::new));
    this.timeline = timeline;
    random = new Random(seed);
  }

  @Override
  public List<RedisProcess> nodes() {
    return cluster.nodes();
  }

  @Override
  public RedisProcess primaryOf(int shard) {
    return cluster.primaryOf(slotOf(shard));
  }

  @Override
  public UnifiedJedis client() {
    return cluster.client();
  }

  @Override
  public void cause(Fault fault, int shard) throws InterruptedException {
    switch (fault) {
      case RESHARD -> reshard(slotOf(shard));
      case GRACEFUL_FAILOVER -> cluster.failOver(primaryOf(shard));
      case CRASH_FAILOVER -> crash(primaryOf(shard));
      default -> throw new IllegalArgumentException("A Cluster has no " + fault);
    }
  }

  @Override
  public void awaitHealthy() {
    cluster.awaitHealthy();
  }

  @Override
  public void close() {
    cluster.close();
  }

  private static int slotOf(int shard) {
    return JedisClusterCRC16.getSlot(Setup.CLUSTER.leasesKey(Setup.MAIN, shard));
  }

  private void reshard(int slot) throws InterruptedException {
    List<RedisProcess> others = new ArrayList<>(cluster.primaries());
    others.remove(cluster.primaryOf(slot));
    SlotMigration migration =
        cluster.beginMigration(slot, others.get(random.nextInt(others.size())));
    // For a while the shard's keys lie on two nodes.
    assertThat(migration.moveKeys(3)).as("the shard's keys that have moved").isPositive();
    Thread.sleep(200);
    migration.finish();
  }

  private void crash(RedisProcess primary) throws InterruptedException {
    // On loopback a replica is hardly ever behind. This one misses the primary's last writes.
    RedisProcess replica = cluster.replicaOf(primary);
    replica.suspend();
    try (Jedis admin = primary.admin()) {
      admin.clientKill(new ClientKillParams().type(ClientType.REPLICA));
    }
    Thread.sleep(700);
    primary.kill();
    timeline.crashes().add(Journal.now());
    replica.resume();
    cluster.awaitHealthy();
    primary.restart();
  }
}
