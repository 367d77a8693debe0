package io.github.delayqueue;

import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.store.Letter;
import java.time.Instant;
import java.util.Map;

/**
 * The record of an id that used all its attempts or failed permanently. This class is immutable.
 */
public final class DeadLetter {
  /** The last attempt, with the time of death for its due time. */
  private final Message last;

  private final String lastError;

  DeadLetter(Letter letter, QueueKind kind) {
    last = new Message(letter.lastAttempt().decodedFor(kind));
    lastError = letter.error();
  }

  /**
   * Returns the id.
   *
   * @return the id as it was added
   */
  public String id() {
    return last.id();
  }

  /**
   * Tells whether there is a payload. An empty payload counts as one.
   *
   * @return whether the last attempt had a payload
   */
  public boolean hasPayload() {
    return last.hasPayload();
  }

  /**
   * Returns the payload of the last attempt.
   *
   * @return a copy of its bytes, or an empty array if there is no payload
   */
  public byte[] payload() {
    return last.payload();
  }

  /**
   * Returns the payload of the last attempt as text.
   *
   * @return the payload read as UTF-8, or an empty string if there is no payload
   */
  public String text() {
    return last.text();
  }

  /**
   * Returns the increments of the last attempt, which a redrive adds to those that are pending.
   *
   * @return an unmodifiable map from name to sum, sorted by name; empty unless the queue is a
   *     counter queue
   */
  public Map<String, Long> increments() {
    return last.increments();
  }

  /**
   * Returns how many times the id was tried.
   *
   * @return the number of attempts
   */
  public int attempts() {
    return last.attempt();
  }

  /**
   * Returns when the id became a dead letter.
   *
   * @return a time on the server's clock
   */
  public Instant diedAt() {
    return last.dueAt();
  }

  /**
   * Returns why the last attempt failed.
   *
   * @return the error and its causes in up to 1,000 characters; or {@code "the lease expired"}; or
   *     an empty string if no error was given
   */
  public String lastError() {
    return lastError;
  }

  /** Does not show the payload, or the error, which may quote the payload. */
  @Override
  public String toString() {
    return "DeadLetter[" + Log.quote(id()) + ", " + attempts() + " attempts, " + diedAt() + "]";
  }
}
