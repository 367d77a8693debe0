package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a queue knows of one id.
 *
 * @param now the server's time
 * @param attempt the run in flight, which waits if there is no {@code hold}
 * @param hold the lease on it. Without an {@code attempt}, the id has been removed
 * @param letters the newest 500 dead letters, or 1 MiB of them
 */
public record IdState(
    Instant now,
    @Nullable Run attempt,
    @Nullable Hold hold,
    @Nullable Run pending,
    @Nullable Instant firstDueAt,
    @Nullable Long rememberedVersion,
    List<Letter> letters) {

  /**
   * Somebody's lease on the id.
   *
   * @param holder null if the process left no name
   * @param endsAt null if the lease has ended
   */
  public record Hold(@Nullable Holder holder, Instant since, @Nullable Instant endsAt) {}

  /** Reads the reply of show.lua. */
  static IdState of(Table reply, List<Letter> letters) {
    Table record = reply.table("record");
    long remembered = reply.version("remembered");
    return new IdState(
        timeIn(reply, "time"),
        record.has("attempt") ? Run.of(record.table("attempt")) : null,
        reply.has("heldSince") ? holdIn(reply) : null,
        record.has("pending") ? Run.of(record.table("pending")) : null,
        reply.has("record") ? StoredId.of(record).firstDueAt() : null,
        remembered == Addition.NO_VERSION ? null : remembered,
        letters);
  }

  /** The first of the states that the id is in, or nothing if the queue does not know it. */
  public Optional<String> state() {
    if (hold != null) {
      return Optional.of("in-flight");
    } else if (attempt != null) {
      return Optional.of("waiting");
    } else if (pending != null) {
      return Optional.of("pending");
    } else if (!letters.isEmpty()) {
      return Optional.of("dead");
    }
    return rememberedVersion == null ? Optional.empty() : Optional.of("done");
  }

  private static Hold holdIn(Table reply) {
    return new Hold(
        Holder.in(reply).orElse(null),
        timeIn(reply, "heldSince"),
        reply.has("leaseEnd") ? timeIn(reply, "leaseEnd") : null);
  }

  private static Instant timeIn(Table reply, String field) {
    return Instant.ofEpochMilli(reply.number(field));
  }
}
