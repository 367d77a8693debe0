package io.github.delayqueue.internal.jedis;

import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisSentinelPool;
import redis.clients.jedis.util.Pool;

/** A {@code JedisPool}, a {@code JedisSentinelPool} or another pool of {@link Jedis} objects. */
@SuppressWarnings("deprecation") // Jedis 8 deprecates the two pools, and applications have them.
final class PoolClient implements Client {
  private final Pool<Jedis> pool;

  PoolClient(Pool<Jedis> pool) {
    this.pool = pool;
  }

  @Override
  public Object identity() {
    return pool;
  }

  @Override
  public Object run(ScriptCall call) {
    try (HeldConnection held = borrow(call.keys().get(0))) {
      return run(held, call);
    }
  }

  @Override
  public Object run(HeldConnection held, ScriptCall call) {
    return held.run(call);
  }

  @Override
  public boolean isPlain() {
    return JedisAccess.isJedisClass(SpringProxies.targetOf(pool));
  }

  @Override
  public boolean maySendTwice() {
    return false;
  }

  @Override
  public byte[] actualKey(byte[] key) {
    return key;
  }

  @Override
  public boolean isCluster() {
    return false;
  }

  @Override
  public boolean lendsConnections() {
    return true;
  }

  @Override
  public HeldConnection borrow(byte[] key) {
    Jedis jedis = pool.getResource();
    Pool<Jedis> target = SpringProxies.targetOf(pool);
    // Only these two pools make close() return the object. With another it would disconnect.
    return target instanceof JedisPool || target instanceof JedisSentinelPool
        ? new HeldConnection(jedis.getConnection(), jedis::close)
        : server().hold(jedis);
  }

  @Override
  public List<Server<?>> servers() {
    return List.of(server());
  }

  @Override
  public List<Server<?>> findPrimaries() {
    return servers();
  }

  @Override
  public Server<?> serverOf(byte[] key) {
    return server();
  }

  @Override
  public void renewSlots(HeldConnection held) {
    // One server has no slots.
  }

  private Server<Jedis> server() {
    Pool<Jedis> target = SpringProxies.targetOf(pool);
    return new Server<>(
        target,
        Jedis::getConnection,
        target instanceof JedisSentinelPool sentinel ? sentinel.getCurrentHostMaster() : null);
  }
}
