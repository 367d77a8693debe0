package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One id as it comes out of the queue. Immutable. */
public final class Message {
  /** Settling uses these bytes, since an id written by a bare ZADD need not be valid UTF-8. */
  final byte[] rawId;

  final long dueMillis;
  private final String id;
  private final byte @Nullable [] payload;
  private final int attempt;
  private final long token;

  Message(byte[] rawId, byte @Nullable [] payload, long dueMillis, int attempt, long token) {
    this.rawId = rawId;
    this.id = new String(rawId, UTF_8);
    this.payload = payload;
    this.dueMillis = dueMillis;
    this.attempt = attempt;
    this.token = token;
  }

  /**
   * Returns the id.
   *
   * @return the id as it was added
   */
  public String id() {
    return id;
  }

  /**
   * Tells an empty payload from none.
   *
   * @return whether an add gave the id a payload
   */
  public boolean hasPayload() {
    return payload != null;
  }

  /**
   * Returns the newest payload.
   *
   * @return a copy of its bytes, empty if there is none
   */
  public byte[] payload() {
    return payload == null ? new byte[0] : payload.clone();
  }

  /**
   * Returns the newest payload as text.
   *
   * @return the payload read as UTF-8, empty if there is none
   */
  public String text() {
    return payload == null ? "" : new String(payload, UTF_8);
  }

  /**
   * Returns the due time, without the offset.
   *
   * @return the time given at the add, or after a retry the end of the backoff
   */
  public Instant dueAt() {
    return Instant.ofEpochMilli(dueMillis);
  }

  /**
   * Returns which attempt this is.
   *
   * @return 1 the first time, and one more after each retry or expired lease
   */
  public int attempt() {
    return attempt;
  }

  /**
   * Returns the fencing token. For one id it grows each time the id is handed out, so a database
   * that stores it can refuse a stale write.
   *
   * @return the token, or 0 if the id was only looked at
   */
  public long token() {
    return token;
  }

  /** Shows everything but the payload. */
  @Override
  public String toString() {
    return "Message[" + Log.quote(id) + ", due " + dueAt() + ", attempt " + attempt + "]";
  }
}
