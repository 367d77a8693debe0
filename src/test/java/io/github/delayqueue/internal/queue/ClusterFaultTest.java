package io.github.delayqueue.internal.queue;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.support.ClusterCase;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.SlotMigration;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** Failovers, CLUSTERDOWN, slot migrations and lost replies, through a default cluster client. */
class ClusterFaultTest extends ClusterCase {
  private final List<String> ids = anyIds(200);

  @Test
  void waitersCarryOnThroughAPlannedFailoverAndThenACrash() throws Exception {
    RedisCluster cluster = closing(RedisCluster.start());
    Waiters waiters = new Waiters(closing(cluster.client()));

    RedisProcess successor = cluster.failOver(homeIn(cluster));
    cluster.awaitReplicated(successor);
    successor.kill();
    cluster.awaitHealthy();

    waiters.getEverything();
  }

  @Test
  void waitersCarryOnThroughClusterDown() throws Exception {
    RedisCluster cluster =
        closing(RedisCluster.startWithoutReplicas("--cluster-require-full-coverage", "yes"));
    Waiters waiters = new Waiters(closing(cluster.impatientClient()));
    RedisProcess bystander = otherThan(homeIn(cluster), cluster);

    bystander.suspend();
    waiters.meet("CLUSTERDOWN");
    bystander.resume();
    cluster.awaitHealthy();

    waiters.getEverything();
  }

  @Test
  void waitersCarryOnThroughASlotMigration() throws Exception {
    RedisCluster cluster = closing(RedisCluster.startWithoutReplicas());
    Waiters waiters = new Waiters(closing(cluster.client()));
    List<SlotMigration> migrations =
        List.of(slotOf(0, 1), slotOf(0, SHARDS)).stream()
            .distinct()
            .map(slot -> cluster.beginMigration(slot, otherThan(cluster.primaryOf(slot), cluster)))
            .toList();

    migrations.forEach(migration -> assertThat(migration.moveKeys(1)).isOne());
    waiters.meet("TRYAGAIN");
    migrations.forEach(SlotMigration::finish);

    waiters.getEverything();
  }

  @Test
  void aMigratingShardStallsNoOtherAndKeepsItsLeases() throws Exception {
    RedisCluster cluster = closing(RedisCluster.startWithoutReplicas());
    DelayQueue queue = open(on(closing(cluster.client()), SHARDS).batchSize(1).leaseTime(HOUR));
    queue.addBatch(ids);
    Lease lease = claim(queue);
    String held = only(lease.batch()).id();
    int shard = shardOf(held, SHARDS);
    int slot = slotOf(shard, SHARDS);
    SlotMigration migration =
        cluster.beginMigration(slot, otherThan(cluster.primaryOf(slot), cluster));

    Set<String> handled = handledByAWorker(queue);

    List<String> elsewhere = ids.stream().filter(id -> shardOf(id, SHARDS) != shard).toList();
    eventually().until(() -> handled.containsAll(elsewhere));
    migration.finish();
    assertThat(lease.ack()).isTrue();
    eventually().until(() -> handled.size() == ids.size() - 1);
    assertThat(handled).doesNotContain(held);
  }

  @Test
  void tokensGrowAcrossAFailoverThatForgetsAClaim() throws Exception {
    RedisCluster cluster = closing(RedisCluster.start());
    DelayQueue queue = open(on(closing(cluster.client()), 1));
    RedisProcess primary = homeIn(cluster);
    queue.add("a");
    cluster.awaitReplicated(primary);
    try (Jedis replica = cluster.replicaOf(primary).admin()) {
      // With a wrong password the replica cannot reconnect, and so misses the claim.
      replica.configSet("masterauth", "wrong");
      replica.clientKill(ClientKillParams.clientKillParams().type(ClientType.MASTER));
    }
    Lease forgotten = claim(queue);

    primary.kill();
    cluster.awaitHealthy();
    Lease next = queue.claim(MINUTE).orElseThrow();

    assertThat(only(next.batch()).attempt()).isOne();
    assertThat(next.token()).isGreaterThan(forgotten.token());
    assertThat(forgotten.ack()).isFalse();
    assertThat(next.ack()).isTrue();
  }

  @Test
  void aScriptThatTheClientResendsGivesItsFirstAnswer() throws Exception {
    RedisCluster cluster = RedisCluster.shared();
    UnifiedJedis client =
        closing(cluster.proxiedClient(cluster.clientConfig().socketTimeoutMillis(700).build()));
    FaultProxy proxy = cluster.proxyOf(homeIn(cluster));
    DelayQueue queue = open(on(client, 1).batchSize(10).wakeUpHints(false));
    queue.addBatch(ids.subList(0, 40));
    // Loads the scripts, so that the replies to lose are real answers.
    assertThat(claim(queue).ack()).isTrue();
    int before = proxy.droppedReplies();

    proxy.dropNextReplies(2);
    assertThat(queue.pollBatch().ids()).isEqualTo(ids.subList(10, 20));
    proxy.dropNextReplies(1);
    Lease lease = claim(queue);
    assertThat(lease.batch().ids()).isEqualTo(ids.subList(20, 30));
    assertThat(queue.sizeInFlight()).isEqualTo(10);
    proxy.dropNextReplies(1);
    assertThat(lease.ack()).isTrue();

    assertThat(proxy.droppedReplies() - before).isEqualTo(4);
    assertThat(queue.sizeInFlight()).isZero();
    assertThat(drainIds(queue)).isEqualTo(ids.subList(30, 40));
  }

  @Test
  void aClaimWhoseEveryReplyIsLostThrowsAndHoldsOneBatchUntilItsLeaseEnds() throws Exception {
    RedisCluster cluster = RedisCluster.shared();
    UnifiedJedis client =
        closing(cluster.proxiedClient(cluster.clientConfig().socketTimeoutMillis(500).build()));
    FaultProxy proxy = cluster.proxyOf(homeIn(cluster));
    DelayQueue queue = open(on(client, 1).batchSize(10).clock(testTime));
    queue.addBatch(ids.subList(0, 40));
    assertThat(queue.pollBatch()).hasSize(10);
    // Loads the script of a claim, so that the replies to lose are real answers.
    queue.peekBatch();
    int before = proxy.droppedReplies();

    proxy.dropNextReplies(1000);
    try {
      assertThatThrownBy(() -> queue.claim(NOW)).isInstanceOf(DelayQueueException.class);
    } finally {
      proxy.dropNextReplies(0);
    }

    assertThat(proxy.droppedReplies() - before).isGreaterThan(1);
    assertThat(queue.sizeInFlight()).isEqualTo(10);
    advance(LEASE.plus(MS));
    assertThat(drainIds(queue)).containsExactlyInAnyOrderElementsOf(ids.subList(10, 40));
  }

  /**
   * A take and a claim on plain queues of one slot, and a worker on a sharded one. Their ids are in
   * Redis before the fault, and fall due after it by a step of the clock, which sends no hint.
   */
  private final class Waiters {
    private final List<DelayQueue> queues;
    private final List<Set<String>> errors;
    private final Future<Batch> taken;
    private final Future<Lease> claimed;
    private final Set<String> handled;

    Waiters(UnifiedJedis client) {
      queues =
          List.of(
              queue(client, "{" + name + "}take", 1),
              queue(client, "{" + name + "}claim", 1),
              queue(client, name, SHARDS));
      errors = queues.stream().map(Waiters::errorsOf).toList();
      queues.forEach(queue -> queue.addAll(ids.stream().map(id -> item(id, id)).toList()));
      taken = inBackground(queues.get(0)::takeBatch);
      claimed = inBackground(() -> queues.get(1).claim(HOUR).orElseThrow());
      handled = handledByAWorker(queues.get(2));
    }

    private DelayQueue queue(UnifiedJedis client, String name, int shards) {
      return open(
          DelayQueue.builder(client, name)
              .shards(shards)
              .delay(MINUTE)
              .maxPollInterval(Duration.ofMillis(100))
              .clock(testTime));
    }

    private static Set<String> errorsOf(DelayQueue queue) {
      Set<String> errors = ConcurrentHashMap.newKeySet();
      queue.addListener(
          new QueueListener() {
            @Override
            public void error(Throwable error) {
              errors.add(error.toString());
            }
          });
      return errors;
    }

    void meet(String code) {
      eventually()
          .untilAsserted(
              () -> assertThat(errors).allMatch(own -> own.toString().contains(code), code));
    }

    void getEverything() throws Exception {
      advance(MINUTE);
      assertThat(taken.get(30, SECONDS)).extracting(Message::text).isEqualTo(ids);
      Lease lease = claimed.get(30, SECONDS);
      assertThat(lease.batch()).extracting(Message::text).isEqualTo(ids);
      assertThat(lease.ack()).isTrue();
      eventually().until(() -> handled.containsAll(ids));
      assertThat(queues.get(2).addBatch(List.of("x", "y", "z"), NOW)).isEqualTo(3);
      eventually().until(() -> handled.size() == ids.size() + 3);
    }
  }
}
