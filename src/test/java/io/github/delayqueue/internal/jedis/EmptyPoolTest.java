package io.github.delayqueue.internal.jedis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.util.Pool;

/** A pool wakes no waiter when it fails to replace its connections. No call depends on that. */
class EmptyPoolTest extends OwnServerCase {
  private static final int TIMEOUT_MILLIS = 200;

  static ConnectionPoolConfig poolConfig(int size) {
    ConnectionPoolConfig config = new ConnectionPoolConfig();
    config.setMaxTotal(size);
    return config;
  }

  private RedisClient impatient(int poolSize) {
    return closing(
        RedisClient.builder()
            .hostAndPort(server().address())
            .clientConfig(server().clientConfig().timeoutMillis(TIMEOUT_MILLIS).build())
            .poolConfig(poolConfig(poolSize))
            .build());
  }

  /** A new connection may miss these tests' short timeouts on a busy machine. */
  static Connection borrow(Pool<Connection> pool) {
    return eventually()
        .ignoreExceptionsInstanceOf(JedisException.class)
        .until(pool::getResource, Connection::isConnected);
  }

  /** The application breaks the pool's only connection while the call waits for it. */
  static <T> Future<T> strand(Pool<Connection> pool, RedisProcess server, Callable<Future<T>> call)
      throws Exception {
    Connection only = borrow(pool);
    Future<T> result = call.call();
    eventually().until(() -> pool.getNumWaiters() == 1);
    server.suspend();
    only.setBroken();
    assertThatThrownBy(only::close).isInstanceOf(JedisException.class);
    return result;
  }

  @Test
  void jedisItselfSleepsBesideAnEmptyPool() throws Exception {
    RedisClient redis = impatient(1);
    Future<String> ping = strand(redis.getPool(), server(), () -> inBackground(redis::ping));
    server().resume();
    eventually().during(Duration.ofSeconds(2)).until(() -> !ping.isDone());
    assertThat(redis.getPool().getNumActive() + redis.getPool().getNumIdle()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"add", "async", "claim", "ack", "lock"})
  void aCallGoesOnOnceTheServerIsBack(String kind) throws Exception {
    RedisClient redis = impatient(1);
    DelayQueue queue = open(on(redis).batchSize(1));
    queue.addBatch(List.of("held", "next"));
    Lease lease = claim(queue);
    Callable<Boolean> call =
        switch (kind) {
          case "add" -> () -> queue.add("a");
          case "async" -> () -> queue.addAsync(Item.of("a")).join();
          case "claim" -> () -> queue.claim(HOUR).isPresent();
          case "ack" -> lease::ack;
          default -> () -> queue.lock().tryAcquire().isPresent();
        };
    Future<Boolean> result = strand(redis.getPool(), server(), () -> inBackground(call));
    server().resume();
    assertThat(result.get(20, SECONDS)).isTrue();
  }

  @Test
  void anAddFailsIfTheServerStaysAway() throws Exception {
    RedisClient redis = impatient(1);
    DelayQueue queue = open(on(redis));
    assertThat(failureOf(strand(redis.getPool(), server(), () -> queue.addAsync(Item.of("a")))))
        .isInstanceOf(DelayQueueException.class)
        .hasMessageContaining("unreachable");
  }

  @Test
  void anAddEndsAlthoughTheApplicationKeepsEveryConnection() throws Exception {
    RedisClient redis = poolOf(1);
    closing(redis.getPool().getResource());
    open(realTime()).add("stamp");
    assertThat(open(on(redis)).addAsync(Item.of("a")).get(20, SECONDS)).isTrue();
  }

  @Test
  void aSubclassOfTheClientStillSeesEveryCall() {
    AtomicInteger calls = new AtomicInteger();
    var provider = new PooledConnectionProvider(server().address());
    UnifiedJedis counting =
        new UnifiedJedis(provider, (RedisProtocol) null) {
          @Override
          public Object evalsha(byte[] sha, List<byte[]> keys, List<byte[]> args) {
            calls.incrementAndGet();
            return super.evalsha(sha, keys, args);
          }
        };
    assertThat(open(DelayQueue.builder(closing(counting), name)).add("a")).isTrue();
    assertThat(calls).hasValue((int) server().calls("evalsha"));
  }

  @Test
  @Tag("slow")
  void everyReportOfBusyProducersEndsAfterAFreeze() throws Exception {
    List<DelayQueue> queues =
        Stream.generate(
                () -> open(on(impatient(2)).mergeWindow(Duration.ofMillis(20)).writeBatchSize(20)))
            .limit(8)
            .toList();
    for (int round = 0; round < 3; round++) {
      List<CompletableFuture<Boolean>> reports = new ArrayList<>();
      for (int tick = 0; tick < 450; tick++) {
        if (tick == 50) {
          server().suspend();
        }
        for (int i = 0; i < 10; i++) {
          Item report = item("car" + (tick * 10 + i), "position");
          queues.forEach(queue -> reports.add(queue.addAsync(report)));
        }
        Thread.sleep(10);
      }
      server().resume();
      CompletableFuture.allOf(reports.toArray(CompletableFuture<?>[]::new)).get(60, SECONDS);
      assertThat(open(realTime()).clear()).isEqualTo(4500);
    }
  }

  @Test
  @Tag("slow")
  void aPoolThatIsOnlyBusyIsNotBypassed() throws Exception {
    RedisClient redis = poolOf(1);
    DelayQueue queue = open(on(redis));
    Connection only = redis.getPool().getResource();
    for (int i = 0; i < 35; i++) {
      var unused = inBackground(() -> redis.blpop(0.2, "nothing"));
    }
    eventually().until(() -> redis.getPool().getNumWaiters() == 35);
    only.close();
    assertThat(queue.size()).isZero();
    assertThat(server().info("total_connections_received")).isEqualTo("2");
  }
}
