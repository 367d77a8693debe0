package io.github.delayqueue.internal.base;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a builder was told, and the defaults. A queue has its own copy, which never changes. */
public final class Settings implements Cloneable {
  public static final long DEFAULT_LOCK_TIMEOUT_MILLIS = 10_000;
  public static final long DEFAULT_LOCK_RETRY_MILLIS = 20;
  public long delayMillis = 30 * 60_000;
  public long offsetMillis;
  public long spreadMillis;
  public RepeatRule onRepeat = RepeatRule.KEEP_FIRST;

  /** For how long versions are remembered, or 0. */
  public long rememberMillis;

  public int maxPayloadBytes = 1 << 20;
  public int writeBatchSize = 500;

  /** How long an async add may wait for others of its id, or 0 for not at all. */
  public long mergeWindowMillis;

  public int batchSize = 200;
  public long lingerMillis;
  public long maxPollMillis = 1000;
  public boolean hints = true;

  /** Ids a second, or 0 for no limit. */
  public int rateLimit;

  public @Nullable String lockKey;
  public long lockTimeoutMillis = DEFAULT_LOCK_TIMEOUT_MILLIS;
  public long lockRetryMillis = DEFAULT_LOCK_RETRY_MILLIS;

  public long leaseMillis = 30_000;
  public RetryRule retry = RetryRule.DEFAULT;

  /** The limits on dead letters. Each is 0 for none. */
  public long maxDeadLetters;

  public long maxDeadLetterMillis;

  public boolean counters;

  /** What ends the group in an id, or null if there are no groups. */
  public @Nullable String groupSeparator;

  /** The limits of each group. Each is 0 for none. */
  public int maxInFlightPerGroup;

  public int rateLimitPerGroup;

  public boolean reportsWorkers = true;
  public boolean keepsHistory = true;

  public int shards = 1;
  public int replicas;
  public long replicaTimeoutMillis;

  /** Epoch milliseconds that scripts take in place of the server's time. */
  public @Nullable LongSupplier testClock;

  public QueueKind kind() {
    if (counters) {
      return QueueKind.COUNTERS;
    }
    return groupSeparator == null ? QueueKind.ORDINARY : QueueKind.GROUPED;
  }

  public void checkTogether() {
    refuseIf(counters && groupSeparator != null, "groupBy", "a queue has only one kind");
    refuseIf(counters && rememberMillis > 0, "rememberVersions", "it takes no versions");
    refuseIf(groupSeparator != null && lingerMillis > 0, "linger", "it hands out no batches");
    if (groupSeparator == null && (maxInFlightPerGroup > 0 || rateLimitPerGroup > 0)) {
      throw new IllegalArgumentException(
          (maxInFlightPerGroup > 0 ? "maxInFlightPerGroup" : "rateLimitPerGroup")
              + " needs groupBy");
    }
    if (lockKey != null && shards > 1) {
      throw new IllegalArgumentException(
          "lockKey needs shards(1), since each shard has its own lock, but shards is " + shards);
    }
  }

  private void refuseIf(boolean isSet, String setting, String reason) {
    if (isSet) {
      throw new IllegalArgumentException(kind().refusal(setting, reason));
    }
  }

  public Settings copy() {
    try {
      return (Settings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
