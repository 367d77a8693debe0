package io.github.delayqueue.internal.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A dead letter.
 *
 * @param token that of its last attempt, which tells one id's letters apart
 * @param version zero or more, or {@link Addition#NO_VERSION}
 * @param resumesAt if its redrive resumes a series, the first due time of the run that died. Only
 *     the command-line tool's scripts read it
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
public record Letter(
    byte[] id,
    long token,
    Instant diedAt,
    int attempts,
    long version,
    String error,
    byte @Nullable [] payload,
    boolean isOfSeries,
    @Nullable Instant resumesAt) {

  /** Reads what letter.lua makes. */
  public static Letter of(Table fields) {
    return new Letter(
        fields.bytes("id"),
        fields.number("token"),
        Instant.ofEpochMilli(fields.number("diedAt")),
        (int) fields.number("attempts"),
        fields.version("version"),
        fields.text("reason"),
        fields.bytesOrNull("payload"),
        fields.has("isOfSeries"),
        fields.has("resumesAt") ? Instant.ofEpochMilli(fields.number("resumesAt")) : null);
  }

  /** The attempt that failed last, with the time of death as its due time. */
  public Entry lastAttempt() {
    long due = diedAt.toEpochMilli();
    return new Entry(id, payload, version, due, due, attempts, 0, 0, false);
  }
}
