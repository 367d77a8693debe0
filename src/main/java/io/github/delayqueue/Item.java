package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An id to add, with an optional payload, time and version. Immutable: each method returns a new
 * item, and refuses a bad value with an {@link IllegalArgumentException}.
 */
public final class Item {
  static final long NO_VERSION = -1;

  final byte[] id;
  final byte @Nullable [] payload;

  /** Null for the queue's delay. */
  final @Nullable When when;

  final long version;

  Item(byte[] id, byte @Nullable [] payload, @Nullable When when, long version) {
    this.id = id;
    this.payload = payload;
    this.when = when;
    this.version = version;
  }

  /**
   * Returns an item with no payload, due after the queue's delay.
   *
   * @param id any text of 1 to 1,024 bytes in UTF-8
   * @return the item
   */
  public static Item of(String id) {
    return new Item(Checks.id(id, "id"), null, null, NO_VERSION);
  }

  /**
   * Sets the payload, which replaces that of a pending entry.
   *
   * @param payload text, stored as UTF-8
   * @return a new item
   */
  public Item withPayload(String payload) {
    return new Item(id, Checks.utf8(payload, "payload"), when, version);
  }

  /**
   * Sets the payload, which replaces that of a pending entry.
   *
   * @param payload bytes, which are copied
   * @return a new item
   */
  public Item withPayload(byte[] payload) {
    return new Item(id, Checks.notNull(payload, "payload").clone(), when, version);
  }

  /**
   * Sets the version, for reports that can arrive out of order. While the id is pending or in
   * flight, an add with a lower version than the highest so far is ignored. An add with the same
   * version, or with none, is applied.
   *
   * @param version zero or more, such as the report's own timestamp
   * @return a new item
   */
  public Item withVersion(long version) {
    if (version < 0) {
      throw new IllegalArgumentException("version must be 0 or more, but is " + version);
    }
    return new Item(id, payload, when, version);
  }

  /**
   * Makes the item due after a delay, in place of any time set before.
   *
   * @param delay from when Redis receives the add, in whole milliseconds; zero or less is due now
   * @return a new item
   */
  public Item after(Duration delay) {
    return new Item(id, payload, When.after(delay), version);
  }

  /**
   * Makes the item due at an instant, in place of any time set before.
   *
   * @param dueAt on the server's clock, in whole milliseconds; a time in the past is due now
   * @return a new item
   */
  public Item at(Instant dueAt) {
    return new Item(id, payload, When.at(dueAt), version);
  }

  /**
   * Returns the id.
   *
   * @return the id
   */
  public String id() {
    return new String(id, UTF_8);
  }

  /** The bytes that the item takes in a write. */
  int size() {
    return id.length + (payload == null ? 0 : payload.length);
  }

  /** Shows the id, and never the payload. */
  @Override
  public String toString() {
    return "Item[" + Log.quote(id()) + "]";
  }
}
