package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Entry;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An id that was read from the queue, with its payload and due time. This class is immutable. */
public final class Message {
  private final Entry entry;

  Message(Entry entry) {
    this.entry = entry;
  }

  /**
   * Creates a message for testing a handler. It is a first attempt, and its token is 1. Its
   * sequence is 1 if it has increments.
   *
   * @param item gives the id, the payload, the version and the increments. The message is due at
   *     the instant that {@link Item#at} set, or else now
   * @return a message that belongs to no queue
   */
  public static Message of(Item item) {
    Addition addition = Checks.notNull(item, "item").addition;
    long due = item.dueAt().orElseGet(Instant::now).toEpochMilli();
    return new Message(
        new Entry(
            addition.id(),
            item.id(),
            addition.payload(),
            addition.version(),
            due,
            due,
            1,
            1,
            0,
            false,
            addition.increments(),
            addition.increments().count() > 0 ? 1 : 0));
  }

  /**
   * Sets the attempt, for testing a handler.
   *
   * @param attempt 1 or more
   * @return a new message
   */
  public Message withAttempt(int attempt) {
    return copy(Checks.range(attempt, 1, Integer.MAX_VALUE, "attempt"), token(), sequence());
  }

  /**
   * Sets the fencing token, for testing a handler.
   *
   * @param token zero or more
   * @return a new message
   */
  public Message withToken(long token) {
    if (token < 0) {
      throw new IllegalArgumentException("token must be 0 or more, but is " + token);
    }
    return copy(attempt(), token, sequence());
  }

  /**
   * Sets the sequence, for testing a handler of a counter queue.
   *
   * @param sequence zero or more
   * @return a new message
   */
  public Message withSequence(long sequence) {
    if (sequence < 0) {
      throw new IllegalArgumentException("sequence must be 0 or more, but is " + sequence);
    }
    return copy(attempt(), token(), sequence);
  }

  private Message copy(int attempt, long token, long sequence) {
    return new Message(
        new Entry(
            entry.rawId(),
            entry.id(),
            entry.payload(),
            entry.version(),
            entry.dueMillis(),
            entry.firstDueMillis(),
            attempt,
            token,
            entry.failedAt(),
            entry.isExtraRun(),
            entry.increments(),
            sequence));
  }

  /**
   * Returns the id.
   *
   * @return the id as it was added
   */
  public String id() {
    return entry.id();
  }

  /**
   * Tells whether there is a payload. An empty payload counts as one.
   *
   * @return whether an add gave the id a payload
   */
  public boolean hasPayload() {
    return entry.payload() != null;
  }

  /**
   * Returns the newest payload.
   *
   * @return a copy of its bytes, or an empty array if there is no payload
   */
  public byte[] payload() {
    return entry.payload() == null ? new byte[0] : entry.payload().clone();
  }

  /**
   * Returns the newest payload as text.
   *
   * @return the payload read as UTF-8, or an empty string if there is no payload
   */
  public String text() {
    return entry.payload() == null ? "" : new String(entry.payload(), UTF_8);
  }

  /**
   * Returns the due time. The queue's offset is not included.
   *
   * @return the time that the add set or, after a retry, the end of the backoff
   */
  public Instant dueAt() {
    return Instant.ofEpochMilli(entry.dueMillis());
  }

  /**
   * Returns the due time before any retry or snooze. Recurring work can use it to run at a fixed
   * rate, and a handler can use it to skip a task that is too late.
   *
   * @return {@link #dueAt} as it was when the id was first handed out
   */
  public Instant firstDueAt() {
    return Instant.ofEpochMilli(entry.firstDueMillis());
  }

  /**
   * Returns the version.
   *
   * @return the highest version among the adds that merged into this message, or empty if none had
   *     a version
   */
  public OptionalLong version() {
    return entry.version() == Addition.NO_VERSION
        ? OptionalLong.empty()
        : OptionalLong.of(entry.version());
  }

  /**
   * Returns the increments, on a {@linkplain DelayQueue.Builder#counters counter queue}. Every
   * attempt with the same {@link #sequence} has the same ones.
   *
   * @return an unmodifiable map from name to sum, sorted by name; empty on any other queue
   */
  public Map<String, Long> increments() {
    return entry.increments().asMap();
  }

  /**
   * Returns the number that tells new increments from a repeat. It stays the same through every
   * attempt, and later increments of the id have a higher one. Store it in the id's row, and apply
   * the increments only if it is higher than the stored one.
   *
   * @return the sequence; or 0 if the id was only read, or the queue is not a counter queue
   */
  public long sequence() {
    return entry.sequence();
  }

  /**
   * Returns which attempt this is.
   *
   * @return 1 the first time, and one more after each retry or expired lease. A snooze or a free
   *     failure does not count
   */
  public int attempt() {
    return entry.attempt();
  }

  /**
   * Returns the fencing token. It increases each time the id is handed out. So a database that
   * stores the token can refuse a write from an earlier holder.
   *
   * @return the token, or 0 if the id was only read, for example by {@link DelayQueue#find}
   */
  public long token() {
    return entry.token();
  }

  /**
   * Two messages are equal if they represent the same delivery of an id. For example, the message
   * that a listener receives equals the one that the handler receives.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Message message && entry.equals(message.entry);
  }

  @Override
  public int hashCode() {
    return entry.hashCode();
  }

  /** Shows the id, the due time and the attempt, but not the payload. */
  @Override
  public String toString() {
    return "Message[" + Log.quote(id()) + ", due " + dueAt() + ", attempt " + attempt() + "]";
  }
}
