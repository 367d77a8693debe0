package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.QueueKind;
import org.jspecify.annotations.Nullable;

/**
 * One id as it comes out of Redis.
 *
 * @param rawId what settling uses, since an id written by a bare ZADD need not be valid UTF-8
 * @param version zero or more, or {@link Addition#NO_VERSION}
 * @param token 0 if the id was only looked at
 * @param failedAt when it last failed, on the scale of tokens; 0 if it has not, or was only looked
 *     at
 * @param isExtraRun whether it was handed out as an extra run of a series
 * @param sequence 0 unless a counter queue handed it out
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
public record Entry(
    byte[] rawId,
    String id,
    byte @Nullable [] payload,
    long version,
    long dueMillis,
    long firstDueMillis,
    int attempt,
    long token,
    long failedAt,
    boolean isExtraRun,
    Increments increments,
    long sequence) {
  Entry(
      byte[] rawId,
      byte @Nullable [] payload,
      long version,
      long dueMillis,
      long firstDueMillis,
      int attempt,
      long token,
      long failedAt,
      boolean isExtraRun) {
    this(
        rawId,
        new String(rawId, UTF_8),
        payload,
        version,
        dueMillis,
        firstDueMillis,
        attempt,
        token,
        failedAt,
        isExtraRun,
        Increments.NONE,
        0);
  }

  /** Takes the increments and the sequence out of the payload, if that kind stores them there. */
  public Entry decodedFor(QueueKind kind) {
    if (kind != QueueKind.COUNTERS) {
      return this;
    }
    CounterValue value = CounterValue.parse(payload);
    // The first attempt's token becomes the sequence.
    long frozenAs = token == 0 || value.sequence() == 0 ? token : value.sequence();
    return new Entry(
        rawId,
        id,
        value.payload(),
        version,
        dueMillis,
        firstDueMillis,
        attempt,
        token,
        failedAt,
        isExtraRun,
        value.increments(),
        frozenAs);
  }

  /** Reads what entry.lua makes. */
  static Entry lookedUp(byte[] rawId, Table fields) {
    long due = fields.score("due");
    return new Entry(
        rawId,
        fields.bytesOrNull("payload"),
        fields.version("version"),
        due,
        fields.has("firstDue") ? fields.score("firstDue") : due,
        (int) fields.number("attempt"),
        0,
        0,
        false);
  }
}
