package io.github.delayqueue.cli;

import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An id that is pending, in flight, or both.
 *
 * @param earlier the attempt or extra run in flight, if the id is also pending
 * @param fingerprint its state when it was read from Redis, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
record StoredId(byte[] id, Run newest, @Nullable Run earlier, String fingerprint)
    implements Stored {

  private static final List<byte[]> NO_RUN = Collections.nCopies(7, new byte[0]);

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
  @Nullable Instant firstDueAt() {
    return (earlier == null || earlier.isExtra() ? newest : earlier).firstDueAt();
  }

  @Override
  public int size() {
    return id.length + newest.size() + (earlier == null ? 0 : earlier.size());
  }

  /** As put_ids.lua reads it. */
  void encode(Args args) {
    newest.encode(args.add(id));
    if (earlier == null) {
      args.addAll(NO_RUN);
    } else {
      earlier.encode(args);
    }
  }
}
