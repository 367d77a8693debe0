package io.github.delayqueue.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import java.time.Duration;
import java.util.zip.CRC32;
import redis.clients.jedis.UnifiedJedis;

/** Where the queues of one part of the run live, and their settings there. */
enum Setup {
  CLUSTER(true, false),
  PAIR(false, false),
  FORMAT_2_CLUSTER(true, true),
  FORMAT_2_PAIR(false, true);

  static final Duration LEASE = Duration.ofSeconds(1);
  static final Duration QUEUE_DELAY = Duration.ofMillis(100);

  static final String MAIN = "chaos";
  static final String JOBS = "jobs";

  /** Only the ids of a grouped queue have it. */
  static final char SEPARATOR = ':';

  static final int GROUP_LIMIT = 2;

  /** Its burst is within the limit, so even workers on a slow machine use it up. */
  static final int GROUP_RATE = 20;

  /** Well below a producer's round, so that a round takes several writes. */
  private static final int WRITE_SIZE = 30;

  final boolean isCluster;

  /** The main queue is a counter queue, and the queue of jobs is a grouped one. */
  final boolean isFormat2;

  final int shards;
  final boolean remembersVersions;
  private final int quarters;

  Setup(boolean isCluster, boolean isFormat2) {
    this.isCluster = isCluster;
    this.isFormat2 = isFormat2;
    shards = isCluster ? 6 : 1;
    remembersVersions = isCluster;
    quarters = isCluster ? 3 : 1;
  }

  /** This part's share of the adds or faults of a whole run. */
  long shareOf(long total) {
    return (total * quarters + 3) / 4;
  }

  static String groupOf(String id) {
    int end = id.indexOf(SEPARATOR);
    return end < 0 ? id : id.substring(0, end);
  }

  /** The rule of docs/format.md. */
  int shardOf(String id) {
    CRC32 crc = new CRC32();
    crc.update(groupOf(id).getBytes(UTF_8));
    return (int) (crc.getValue() % shards);
  }

  /** The sorted set in which a shard has the end of each lease, and its waiting attempts. */
  String leasesKey(String queue, int shard) {
    return Keys.ofShard(queue, shard, shards).name(Key.LEASES);
  }

  /** The main queue, with the settings that the first release knows. */
  DelayQueue.Builder firstReleaseQueue(UnifiedJedis redis) {
    return withFirstSettings(DelayQueue.builder(redis, MAIN));
  }

  DelayQueue.Builder queue(UnifiedJedis redis) {
    DelayQueue.Builder builder = firstReleaseQueue(redis);
    // The producers of counters redrive, so the lock has the timeout that it has for jobs.
    return isFormat2
        ? builder.counters().retry(retry().withCircuitBreaker()).lockTimeout(LEASE)
        : withLaterSettings(builder);
  }

  /** No released jar serves this queue, since none keeps an extra run apart from its series. */
  DelayQueue jobs(UnifiedJedis redis) {
    DelayQueue.Builder builder = DelayQueue.builder(redis, JOBS);
    if (isFormat2) {
      builder.groupBy(SEPARATOR).maxInFlightPerGroup(GROUP_LIMIT).rateLimitPerGroup(GROUP_RATE);
    }
    // A redrive takes the lock, and a fault can keep it from giving it back.
    return withLaterSettings(withFirstSettings(builder)).lockTimeout(LEASE).build();
  }

  private DelayQueue.Builder withFirstSettings(DelayQueue.Builder builder) {
    builder
        .shards(shards)
        .delay(QUEUE_DELAY)
        .leaseTime(LEASE)
        .writeBatchSize(WRITE_SIZE)
        .retry(retry());
    return isCluster ? builder.replicaAcks(1, Duration.ofMillis(500)) : builder;
  }

  private DelayQueue.Builder withLaterSettings(DelayQueue.Builder builder) {
    builder.retry(retry().withCircuitBreaker());
    return remembersVersions ? builder.rememberVersions(Duration.ofMinutes(2)) : builder;
  }

  private static RetryPolicy retry() {
    return RetryPolicy.exponential(Duration.ofMillis(50), Duration.ofMillis(500))
        .withUnlimitedAttempts();
  }
}
