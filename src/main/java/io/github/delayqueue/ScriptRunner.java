package io.github.delayqueue;

import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisClusterOperationException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.util.Pool;

/**
 * Sends scripts, and for a second sends them again through passing trouble. Each is safe to repeat.
 */
final class ScriptRunner {
  /** For a call with no deadline of its own to cut that second short. */
  static final BooleanSupplier BRIEFLY = () -> true;

  private static final long RETRY_NANOS = 1_000_000_000;
  private static final byte[] SERVER_TIME = {};

  final UnifiedJedis redis;

  /** What error messages are about, as in {@code queue "fleet"}. */
  final String subject;

  private final @Nullable LongSupplier testClock;
  private final @Nullable ConnectionProvider provider;

  ScriptRunner(UnifiedJedis redis, String subject, @Nullable LongSupplier testClock) {
    this.redis = redis;
    this.subject = subject;
    this.testClock = testClock;
    provider = JedisAccess.provider(redis);
  }

  /** Starts the arguments with the one that clock.lua reads. */
  Args args() {
    return testClock == null ? new Args().add(SERVER_TIME) : new Args().add(testClock.getAsLong());
  }

  @Nullable Object run(Script script, List<byte[]> keys, Args args, BooleanSupplier keepTrying) {
    return retry(
        () -> {
          try {
            return redis.evalsha(script.sha, keys, args.list);
          } catch (JedisNoScriptException e) {
            return redis.eval(script.source, keys, args.list);
          }
        },
        keepTrying);
  }

  @Nullable Object retry(Supplier<@Nullable Object> call, BooleanSupplier keepTrying) {
    long start = System.nanoTime();
    for (int tries = 1; ; tries++) {
      Collection<? extends Pool<?>> pools = JedisAccess.replaceablePools(provider);
      try {
        return call.get();
      } catch (JedisException e) {
        DelayQueueException failure = RedisErrors.translate(subject, e, pools);
        // A timeout gets a second try, which recovers a lost reply. The cluster client has made it.
        boolean repeated = tries > 1 || e instanceof JedisClusterOperationException;
        if (!failure.isCurable()
            || (repeated && System.nanoTime() - start > RETRY_NANOS)
            || !keepTrying.getAsBoolean()) {
          throw failure;
        }
        try {
          // After a restart each pooled connection fails once, so the first tries come quickly.
          Thread.sleep(tries / 4);
        } catch (InterruptedException interrupt) {
          throw RedisErrors.interrupted(subject, e);
        }
      }
    }
  }
}
