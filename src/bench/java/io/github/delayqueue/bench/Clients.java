package io.github.delayqueue.bench;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.delayqueue.DelayQueue;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RScoredSortedSet;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.ZAddParams;

/** A Jedis and a Redisson client, each with a pool of 64. Neither connects until it is used. */
final class Clients implements AutoCloseable {
  static final String KEY = "bench";
  static final int BATCH = 200;
  static final Duration DELAY = Duration.ofMinutes(30);

  final RedisClient jedis;
  private final HostAndPort address;
  private @Nullable RedissonClient redisson;

  Clients(HostAndPort address) {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(64);
    pool.setMaxIdle(64);
    this.address = address;
    this.jedis = RedisClient.builder().hostAndPort(address).poolConfig(pool).build();
  }

  /** The score that the queue gives an id at its default delay. */
  static double defaultScore() {
    return (double) (System.currentTimeMillis() + DELAY.toMillis());
  }

  /** Returns a queue with the default settings, which the caller closes. */
  DelayQueue queue(String name) {
    return DelayQueue.builder(jedis, name).build();
  }

  long zaddAll(List<String> ids) {
    return Ids.inChunks(ids, chunk -> jedis.zadd(KEY, chunk, ZAddParams.zAddParams().nx()));
  }

  RScoredSortedSet<String> scoredSet() {
    return redisson().getScoredSortedSet(KEY);
  }

  synchronized RedissonClient redisson() {
    if (redisson == null) {
      Config config = new Config();
      // Its default codec would store longer members than the other contenders do.
      config.setCodec(StringCodec.INSTANCE);
      config.useSingleServer().setAddress("redis://" + address).setConnectionPoolSize(64);
      redisson = Redisson.create(config);
    }
    return redisson;
  }

  @Override
  public synchronized void close() {
    jedis.close();
    if (redisson != null) {
      redisson.shutdown(0, 2, SECONDS);
    }
  }
}
