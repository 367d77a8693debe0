package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An id that is pending, in flight, or both.
 *
 * @param earlier the attempt or extra run in flight, if the id is also pending
 * @param fingerprint its state when it was read from Redis, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
public record StoredId(byte[] id, Run newest, @Nullable Run earlier, String fingerprint) {

  /** Reads what record.lua makes. */
  static StoredId of(Table record) {
    boolean isPending = record.has("pending");
    return new StoredId(
        record.bytes("id"),
        Run.of(record.table(isPending ? "pending" : "attempt")),
        isPending && record.has("attempt") ? Run.of(record.table("attempt")) : null,
        record.text("fingerprint"));
  }

  /** An extra run's own counts only if the id has no other run. */
  public @Nullable Instant firstDueAt() {
    return (earlier == null || earlier.isExtra() ? newest : earlier).firstDueAt();
  }
}
