package io.github.delayqueue.spring;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code delay-queue.queues.<name>}. A null means the builder's default. An
 * IDE reads this record, which the metadata names, to complete the properties.
 *
 * @param name The key of the queue in Redis. The default is the name of the bean.
 * @param counters Whether this is a counter queue, which sums increments. The default is false.
 * @param groupBy The one character that ends the group in an id. It makes this a grouped queue.
 * @param maxInFlightPerGroup How many ids of one group all consumers together hold at once.
 * @param rateLimitPerGroup How many ids of one group all consumers together get per second.
 * @param delay How long after its add an id is due. The default is 30 minutes.
 * @param offset Shifts the time at which consumers treat ids as due: positive for later, negative
 *     for earlier.
 * @param spread The longest extra delay that an id gets, to spread out due times.
 * @param onRepeat What happens to the due time when a pending id is added again. The default is
 *     keep-first.
 * @param longestWait How far restart-delay may postpone an id, counted from its first add.
 * @param rememberVersions How long the version of an acked id is remembered.
 * @param maxPayloadBytes The largest payload that an add accepts. The default is 1MB.
 * @param writeBatchSize How many ids go in one write. The default is 500.
 * @param mergeWindow How long async adds of one id may wait to be merged.
 * @param batchSize How many ids are handed out at once. The default is 200.
 * @param linger How long the oldest due id may wait for more ids to become due.
 * @param rateLimit How many ids all consumers together get per second.
 * @param maxPollInterval The longest time between a waiting consumer's checks for due ids.
 * @param wakeUpHints Whether Pub/Sub hints wake consumers in other processes.
 * @param reportWorkers Whether workers report themselves in Redis, for the tool and its dashboard.
 * @param keepHistory Whether the counts of each minute are kept in Redis for a day.
 * @param lockKey Another key for the queue's lock.
 * @param lockTimeout How long a holder keeps the queue's lock. The default is 10 seconds.
 * @param lockRetryInterval The pause between tries while the lock is held.
 * @param leaseTime How long a claim lasts unless it is renewed. The default is 30 seconds.
 * @param retry The backoff of failed ids, and their maximum number of attempts.
 * @param maxDeadLetters How many dead letters are kept. By default there is no limit.
 * @param maxDeadLetterAge How long a dead letter is kept. By default there is no limit.
 * @param shards How many sorted sets the queue is spread over. The default is 1.
 * @param replicaAcks Makes each add wait until replicas have it.
 * @param clock The name of an InstantSource bean that a test moves forward. It is not for
 *     production.
 * @param worker The settings of the queue's QueueWorker method.
 */
record QueueProperties(
    @Nullable String name,
    @Nullable Boolean counters,
    @Nullable String groupBy,
    @Nullable Integer maxInFlightPerGroup,
    @Nullable Integer rateLimitPerGroup,
    @Nullable Duration delay,
    @Nullable Duration offset,
    @Nullable Duration spread,
    @Nullable Repeat onRepeat,
    @Nullable Duration longestWait,
    @Nullable Duration rememberVersions,
    @Nullable DataSize maxPayloadBytes,
    @Nullable Integer writeBatchSize,
    @Nullable Duration mergeWindow,
    @Nullable Integer batchSize,
    @Nullable Duration linger,
    @Nullable Integer rateLimit,
    @Nullable Duration maxPollInterval,
    @Nullable Boolean wakeUpHints,
    @Nullable Boolean reportWorkers,
    @Nullable Boolean keepHistory,
    @Nullable String lockKey,
    @Nullable Duration lockTimeout,
    @Nullable Duration lockRetryInterval,
    @Nullable Duration leaseTime,
    @Nullable Retry retry,
    @Nullable Long maxDeadLetters,
    @Nullable Duration maxDeadLetterAge,
    @Nullable Integer shards,
    @Nullable ReplicaAcks replicaAcks,
    @Nullable String clock,
    @Nullable WorkerProperties worker) {

  /** The policies of {@link io.github.delayqueue.RepeatPolicy}. */
  enum Repeat {
    KEEP_FIRST,
    KEEP_EARLIEST,
    RESTART_DELAY
  }

  /**
   * Each of these changes one part of the default policy.
   *
   * @param initialBackoff The shortest exponential backoff. The default is 1 second.
   * @param maxBackoff The longest exponential backoff. The default is 5 minutes.
   * @param fixedBackoff One backoff for every retry.
   * @param steps The backoffs, one after another. There is one attempt more than there are steps.
   * @param maxAttempts A number, or "unlimited". The default is 25.
   * @param circuitBreaker Whether an outage of the handler's database uses up no attempts. The
   *     default is true.
   */
  record Retry(
      @Nullable Duration initialBackoff,
      @Nullable Duration maxBackoff,
      @Nullable Duration fixedBackoff,
      @Nullable List<Duration> steps,
      @Nullable String maxAttempts,
      @Nullable Boolean circuitBreaker) {}

  /**
   * Set both of these or neither.
   *
   * @param replicas How many replicas must have an add.
   * @param timeout How long to wait for them.
   */
  record ReplicaAcks(@Nullable Integer replicas, @Nullable Duration timeout) {}

  /**
   * The settings of a worker.
   *
   * @param enabled Whether this process runs the worker. The default is true.
   * @param threads How many batches or tasks are handled at once. The default is 1.
   * @param maxHandlingTime How long one call of the handler may take. The default is 10 minutes.
   * @param threadFactory The name of a ThreadFactory bean that makes the handler's threads.
   * @param recur The name of a Function bean that gives the next run of a message.
   */
  record WorkerProperties(
      @Nullable Boolean enabled,
      @Nullable Integer threads,
      @Nullable Duration maxHandlingTime,
      @Nullable String threadFactory,
      @Nullable String recur) {}
}
