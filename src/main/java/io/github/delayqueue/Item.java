package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Addition;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An id to add, with an optional payload, time, version and increments. This class is immutable:
 * each method that sets a value returns a new item. A bad value causes an {@link
 * IllegalArgumentException}. Items with the same values are equal.
 */
public final class Item {
  final Addition addition;

  private Item(Addition addition) {
    this.addition = addition;
  }

  /**
   * Returns an item that has no payload and becomes due after the queue's delay.
   *
   * @param id any text of 1 to 1,024 bytes in UTF-8
   * @return the item
   */
  public static Item of(String id) {
    return new Item(Addition.of(id));
  }

  /**
   * Sets the payload. If the id is already pending, this payload replaces the old one.
   *
   * @param payload text, stored as UTF-8
   * @return a new item
   */
  public Item withPayload(String payload) {
    return new Item(addition.withPayload(Checks.utf8(payload, "payload")));
  }

  /**
   * Sets the payload. If the id is already pending, this payload replaces the old one.
   *
   * @param payload bytes, which are copied
   * @return a new item
   */
  public Item withPayload(byte[] payload) {
    return new Item(addition.withPayload(Checks.notNull(payload, "payload").clone()));
  }

  /**
   * Sets the version, for reports that can arrive out of order. While the id is pending or in
   * flight, an add with a lower version than the highest so far is ignored. An add with the same
   * version, or with none, is applied. {@link DelayQueue.Builder#rememberVersions} keeps ignoring
   * old versions after the ack.
   *
   * @param version zero or more, such as the report's own timestamp
   * @return a new item
   */
  public Item withVersion(long version) {
    if (version < 0) {
      throw new IllegalArgumentException("version must be 0 or more, but is " + version);
    }
    return new Item(addition.withVersion(version));
  }

  /**
   * Adds an increment, for a {@linkplain DelayQueue.Builder#counters counter queue}. The increments
   * of an id are summed by name, within an item too. An id can have up to 64 names.
   *
   * @param name any text of 1 to 128 bytes in UTF-8
   * @param amount any number from -2^53 to 2^53
   * @return a new item
   */
  public Item increment(String name, long amount) {
    return new Item(addition.withIncrements(addition.increments().plus(name, amount)));
  }

  /**
   * Makes the item due after a delay. This replaces any time that was set before.
   *
   * @param delay the delay from when Redis receives the add, in whole milliseconds; zero or less
   *     means due now
   * @return a new item
   */
  public Item after(Duration delay) {
    return new Item(addition.withTime(DueTime.after(delay)));
  }

  /**
   * Makes the item due at an instant. This replaces any time that was set before.
   *
   * @param dueAt the due time on the Redis server's clock, in whole milliseconds; a time in the
   *     past means due now
   * @return a new item
   */
  public Item at(Instant dueAt) {
    return new Item(addition.withTime(DueTime.at(dueAt)));
  }

  /**
   * Returns the id.
   *
   * @return the id
   */
  public String id() {
    return new String(addition.id(), UTF_8);
  }

  /**
   * Tells whether there is a payload. An empty payload counts as one.
   *
   * @return whether a payload was set
   */
  public boolean hasPayload() {
    return addition.payload() != null;
  }

  /**
   * Returns the payload.
   *
   * @return a copy of its bytes, or an empty array if there is no payload
   */
  public byte[] payload() {
    return addition.payload() == null ? new byte[0] : addition.payload().clone();
  }

  /**
   * Returns the payload as text.
   *
   * @return the payload read as UTF-8, or an empty string if there is no payload
   */
  public String text() {
    return addition.payload() == null ? "" : new String(addition.payload(), UTF_8);
  }

  /**
   * Returns the version.
   *
   * @return what {@link #withVersion} set, or else empty
   */
  public OptionalLong version() {
    return addition.version() == Addition.NO_VERSION
        ? OptionalLong.empty()
        : OptionalLong.of(addition.version());
  }

  /**
   * Returns the increments.
   *
   * @return an unmodifiable map from name to amount, sorted by name
   */
  public Map<String, Long> increments() {
    return addition.increments().asMap();
  }

  /**
   * Returns the item's own delay.
   *
   * @return what {@link #after} set, in whole milliseconds, or else empty
   */
  public Optional<Duration> delay() {
    return millisOf(DueTime.Kind.DELAY).map(Duration::ofMillis);
  }

  /**
   * Returns the item's own due time.
   *
   * @return what {@link #at} set, in whole milliseconds, or else empty
   */
  public Optional<Instant> dueAt() {
    return millisOf(DueTime.Kind.INSTANT).map(Instant::ofEpochMilli);
  }

  private Optional<Long> millisOf(DueTime.Kind kind) {
    return Optional.ofNullable(addition.time())
        .filter(time -> time.kind() == kind)
        .map(DueTime::millis);
  }

  /** Two items are equal if they have the same id, payload, time, version and increments. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Item item
        && Arrays.equals(addition.id(), item.addition.id())
        && Arrays.equals(addition.payload(), item.addition.payload())
        && Objects.equals(addition.time(), item.addition.time())
        && addition.version() == item.addition.version()
        && addition.increments().equals(item.addition.increments());
  }

  @Override
  public int hashCode() {
    return Objects.hash(
        Arrays.hashCode(addition.id()),
        Arrays.hashCode(addition.payload()),
        addition.time(),
        addition.version(),
        addition.increments());
  }

  /** Shows every value that is set. For the payload, it shows only the size. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "Item[", "]").add(Log.quote(id()));
    if (addition.payload() != null) {
      text.add(addition.payload().length + " bytes");
    }
    version().ifPresent(version -> text.add("version " + version));
    increments().forEach((name, amount) -> text.add(Log.quote(name) + " += " + amount));
    delay().ifPresent(delay -> text.add("after " + delay));
    dueAt().ifPresent(dueAt -> text.add("at " + dueAt));
    return text.toString();
  }
}
