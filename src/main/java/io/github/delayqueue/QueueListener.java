package io.github.delayqueue;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Receives the events of one {@link DelayQueue} object, including its views and workers. It does
 * not receive the events of other processes.
 *
 * <p>The methods are called from many threads, after the event has happened. They delay the thread
 * that did the work, so they should be quick. If a method throws, the exception is logged and has
 * no other effect.
 */
public interface QueueListener {
  /**
   * Called when adds have made ids pending.
   *
   * @param count the number of ids
   */
  default void added(int count) {}

  /**
   * Called when adds have found their ids already pending, or were ignored because of their
   * versions.
   *
   * @param count the number of adds
   */
  default void coalesced(int count) {}

  /**
   * Called when adds were ignored because of their versions. They count as {@link #coalesced} too.
   *
   * @param count the number of adds
   */
  default void stale(int count) {}

  /**
   * Called when a poll or a claim has handed out an id.
   *
   * @param message what was handed out
   * @param lateness how long it had been due, on the server's clock
   */
  default void handedOut(Message message, Duration lateness) {}

  /**
   * Called when a handler of a worker or a flush has returned or thrown. It is called after the
   * worker has tried to settle the ids, and before the events that tell the result. That is on the
   * handler's thread, except that any thread of a worker may ack a task that has succeeded.
   *
   * @param batch what the handler got, which is one message for a task. It has no id whose payload
   *     a {@link TypedQueue} could not decode
   * @param took how long the handler ran
   * @param failure what the handler threw, or null if it returned. It may be a {@link
   *     SnoozeException}, or a {@link PartialFailureException} that names only some of the ids
   */
  default void handled(Batch batch, Duration took, @Nullable Throwable failure) {}

  /**
   * Called when ids were acked.
   *
   * @param count the number of ids
   */
  default void acked(int count) {}

  /**
   * Called when ids have failed and will be retried after a backoff.
   *
   * @param count the number of ids
   */
  default void retried(int count) {}

  /**
   * Called when ids were taken back from expired leases.
   *
   * @param count the number of ids, including those that became dead letters as a result
   */
  default void reclaimed(int count) {}

  /**
   * Called when an id has used all its attempts or failed permanently.
   *
   * @param id the id, which now has a dead letter
   */
  default void dead(String id) {}

  /**
   * Called when a worker's circuit breaker has opened. See {@link RetryPolicy#withCircuitBreaker}.
   */
  default void circuitOpened() {}

  /** Called when a worker's circuit breaker has closed again, after a success. */
  default void circuitClosed() {}

  /**
   * Called when something has failed. This includes errors that are thrown to a caller, and
   * temporary errors that a waiting call or a worker retries.
   *
   * @param error a {@link DelayQueueException}, what a handler threw, or why a {@link TypedQueue}
   *     could not decode a payload
   */
  default void error(Throwable error) {}
}
