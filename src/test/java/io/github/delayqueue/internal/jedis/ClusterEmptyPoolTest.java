package io.github.delayqueue.internal.jedis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.ClusterCase;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.ThreadShortage;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.Pool;

/** The same as {@link EmptyPoolTest}, where Jedis also borrows connections for its own retries. */
class ClusterEmptyPoolTest extends ClusterCase {
  private final RedisCluster cluster = closing(RedisCluster.startWithoutReplicas());
  private final RedisProcess home = homeIn(cluster);
  private final FaultProxy proxy = closing(FaultProxy.start(home.address()));
  private final RedisClusterClient redis =
      closing(
          RedisClusterClient.builder()
              .nodes(Set.of(home.address()))
              .poolConfig(EmptyPoolTest.poolConfig(1))
              .clientConfig(
                  cluster
                      .clientConfig()
                      .timeoutMillis(300)
                      .hostAndPortMapper(
                          node -> node.equals(home.address()) ? proxy.address() : node)
                      .build())
              .build());
  private final Pool<Connection> pool = redis.getClusterNodes().get(home.address().toString());

  @Test
  void anAddGoesOnOnceTheNodeIsBack() throws Exception {
    DelayQueue queue = open(on(redis, 1));
    Future<Boolean> add = EmptyPoolTest.strand(pool, home, () -> queue.addAsync(Item.of("a")));
    home.resume();
    assertThat(add.get(20, SECONDS)).isTrue();
  }

  @Test
  void aRetryOfJedisThatWaitsForThePoolIsEnded() throws Exception {
    Connection only = closing(EmptyPoolTest.borrow(pool));
    Future<String> retry =
        inBackground(
            () -> ClusterRetryThread.run(() -> redis.get(name), new JedisException("no thread")));
    assertThatThrownBy(() -> retry.get(20, SECONDS))
        .cause()
        .isInstanceOf(JedisConnectionException.class)
        .hasMessageContaining("no connection");
    assertThat(pool.getNumWaiters()).isZero();
    assertThat(only.isBroken()).isFalse();
  }

  @Test
  void aLateCopyOfAnAddThatJedisSentAgainChangesNothing() throws Exception {
    DelayQueue queue = open(on(redis, 1));
    queue.add("loads the script", HOUR);
    proxy.holdNextRequests(2);
    queue.add("order-1");
    assertThat(queue.cancel("order-1")).isTrue();
    assertThat(proxy.deliverHeldRequests())
        .hasSize(2)
        .noneMatch(answer -> answer.startsWith("no "));
    assertThat(queue.contains("order-1")).isFalse();
  }

  @Test
  void withoutAThreadForTheRetriesOfJedisAnAddIsSentAgainAllTheSame() {
    DelayQueue queue = open(on(redis, 1));
    queue.add("loads the script", HOUR);
    closing(new ThreadShortage()).begin("cluster-retry");

    proxy.holdNextRequests(1);

    assertThat(queue.add("a")).isTrue();
  }

  @Test
  void retriesThatGotNoThreadLeaveRoomForLaterOnes() {
    ThreadShortage shortage = closing(new ThreadShortage());
    JedisException noThread = new JedisException("no thread");

    shortage.begin("cluster-retry");
    for (int i = 0; i < 300; i++) {
      assertThatThrownBy(() -> ClusterRetryThread.run(() -> redis.exists(name), noThread))
          .isSameAs(noThread);
    }
    shortage.end();

    assertThat(ClusterRetryThread.run(() -> redis.exists(name), noThread)).isFalse();
  }
}
