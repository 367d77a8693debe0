package io.github.delayqueue;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a builder was told, and the defaults. A queue has its own copy, which never changes. */
final class Settings implements Cloneable {
  long delayMillis = 30 * 60_000;
  long offsetMillis;
  long spreadMillis;
  RepeatPolicy onRepeat = RepeatPolicy.keepFirst();
  int maxPayloadBytes = 1 << 20;
  int writeBatchSize = 500;

  int batchSize = 200;
  long lingerMillis;
  long maxPollMillis = 1000;
  boolean hints = true;

  /** Ids a second, or 0 for no limit. */
  int rateLimit;

  @Nullable String lockKey;
  long lockTimeoutMillis = RedisLock.DEFAULT_TIMEOUT_MILLIS;
  long lockRetryMillis = RedisLock.DEFAULT_RETRY_MILLIS;

  long leaseMillis = 30_000;
  RetryPolicy retry = RetryPolicy.DEFAULT;

  int shards = 1;
  int replicas;
  long replicaTimeoutMillis;

  /** Epoch milliseconds that scripts take in place of the server's time. */
  @Nullable LongSupplier testClock;

  void checkTogether() {
    if (lockKey != null && shards > 1) {
      throw new IllegalArgumentException(
          "lockKey needs shards(1), since each shard has its own lock, but shards is " + shards);
    }
  }

  Settings copy() {
    try {
      return (Settings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
