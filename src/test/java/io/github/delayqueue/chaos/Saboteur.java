package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.SlotMigration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Causes one fault at a time, and returns when the cluster and the crews are whole again. */
final class Saboteur {
  private static final Duration PAUSE = Child.LEASE.plusMillis(500);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int LOST_REPLIES = 5;

  /** See {@link History#crashes}. */
  final List<Long> crashes = new ArrayList<>();

  private final RedisCluster cluster;
  private final Crew producers;
  private final Crew workers;
  private final Random random;
  private final List<Integer> slots;

  /** Needs a queue that has keys in every shard. */
  Saboteur(RedisCluster cluster, Crew producers, Crew workers, Random random) {
    this.cluster = cluster;
    this.producers = producers;
    this.workers = workers;
    this.random = random;
    slots =
        cluster.primaries().stream()
            .flatMap(node -> ask(node, admin -> admin.keys("*:[0-9]:meta")).stream())
            .map(JedisClusterCRC16::getSlot)
            .sorted()
            .toList();
    assertThat(slots).hasSize(Child.SHARDS);
  }

  void cause(Fault fault) throws InterruptedException {
    int slot = slots.get(random.nextInt(slots.size()));
    RedisProcess primary = cluster.primaryOf(slot);
    switch (fault) {
      case KILL_PRODUCER -> producers.replaceOne();
      case KILL_WORKER -> workers.replaceOne();
      case PAUSE_PRODUCER -> producers.pauseOne(PAUSE);
      case PAUSE_WORKER -> workers.pauseOne(PAUSE);
      case CUT_CONNECTIONS -> cluster.proxyOf(primary).cutConnections();
      case LOSE_REPLIES -> loseReplies(cluster.proxyOf(primary));
      case RESHARD -> reshard(slot, primary);
      case RESTART -> restart(slot, primary);
      case GRACEFUL_FAILOVER -> cluster.failOver(primary);
      case CRASH_FAILOVER -> crash(primary);
    }
    cluster.awaitHealthy();
  }

  private static void loseReplies(FaultProxy proxy) {
    int goal = proxy.droppedReplies() + LOST_REPLIES;
    proxy.dropNextReplies(LOST_REPLIES);
    await("replies are lost").atMost(PATIENCE).until(() -> proxy.droppedReplies() >= goal);
  }

  private void reshard(int slot, RedisProcess source) throws InterruptedException {
    List<RedisProcess> others = new ArrayList<>(cluster.primaries());
    others.remove(source);
    SlotMigration migration =
        cluster.beginMigration(slot, others.get(random.nextInt(others.size())));
    // For a while the shard's keys lie on two nodes.
    migration.moveKeys(3);
    Thread.sleep(200);
    migration.finish();
  }

  private void restart(int slot, RedisProcess primary) {
    // A node that was a replica has no usable AOF until the rewrite after its last sync is done.
    await("the AOF is whole")
        .atMost(PATIENCE)
        .until(
            () -> ask(primary, admin -> admin.info("persistence")),
            info ->
                info.contains("aof_rewrite_in_progress:0")
                    && info.contains("aof_rewrite_scheduled:0"));
    primary.kill();
    long killed = Journal.now();
    primary.restart();
    cluster.awaitHealthy();
    // On a slow machine the replica can take over first.
    if (cluster.primaryOf(slot) != primary) {
      crashes.add(killed);
    }
  }

  private void crash(RedisProcess primary) throws InterruptedException {
    // On loopback a replica is hardly ever behind. This one misses the primary's last writes.
    RedisProcess replica = cluster.replicaOf(primary);
    replica.suspend();
    ask(primary, admin -> admin.clientKill(new ClientKillParams().type(ClientType.REPLICA)));
    Thread.sleep(700);
    primary.kill();
    crashes.add(Journal.now());
    replica.resume();
    cluster.awaitHealthy();
    primary.restart();
  }

  private static <T> T ask(RedisProcess node, Function<Jedis, T> question) {
    try (Jedis admin = node.admin()) {
      return question.apply(admin);
    }
  }
}
