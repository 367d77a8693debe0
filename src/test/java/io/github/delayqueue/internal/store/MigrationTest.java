package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.support.ClusterCase;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.SlotMigration;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class MigrationTest extends ClusterCase {
  /** Redis would start such a script, and fail it at the first use of a key that it has emptied. */
  @Test
  void aScriptThatEmptiesKeysWaitsForTheEndOfAMigrationEvenIfAllOfThemExist() throws Exception {
    RedisCluster cluster = closing(RedisCluster.startWithoutReplicas());
    DelayQueue queue = open(on(closing(cluster.impatientClient()), 1).clock(testTime));
    queue.add(item("dead", "x"));
    claim(queue).fail(new IOException());
    queue.add(item("a", "x").withVersion(1));
    Lease lease = claim(queue);
    RedisProcess home = homeIn(cluster);
    try (Jedis admin = home.admin()) {
      Keys keys = new Keys(name);
      for (Key key : List.of(Key.PAYLOADS, Key.PENDING_INFO, Key.RUN_INFO, Key.VERSIONS)) {
        admin.hset(keys.name(key), "other", ",,");
      }
      for (Key key : List.of(Key.PENDING, Key.WAITING, Key.FORGETTING, Key.LARGE)) {
        admin.zadd(keys.name(key), 4e12, "other");
      }
      SlotMigration migration = cluster.beginMigration(slotOf(0, 1), otherThan(home, cluster));

      assertThatThrownBy(lease::retry)
          .isInstanceOfSatisfying(
              DelayQueueException.class, e -> assertThat(e.isTransient()).isTrue());
      assertThat(admin.hkeys(keys.name(Key.FLIGHT))).containsExactly("a");
      migration.finish();
    }

    assertThat(lease.retry()).isTrue();
    assertThat(queue.find("a").orElseThrow())
        .extracting(Message::text, Message::attempt)
        .containsExactly("x", 2);
  }
}
