package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Position;
import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue's ids as bytes. The library's API takes only text, but a bare ZADD takes anything. */
public record Ids(StoredQueue queue) {
  /** The largest payload that a list reads. */
  static final int PREVIEW_BYTES = 4096;

  /**
   * A pending id in a list.
   *
   * @param attempts how many are used
   * @param size the bytes of its stored payload
   * @param payload null if there is none, or if it is large
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
  public record Preview(
      Position position, Instant dueAt, int attempts, long size, byte @Nullable [] payload) {
    /** Reads a row of preview_pending.lua. */
    static Preview of(Table row) {
      return new Preview(
          new Position(row.exactScore("due"), row.bytes("id")),
          Run.timeOf(row, "due"),
          (int) row.number("attempts"),
          row.number("size"),
          row.bytesOrNull("payload"));
    }
  }

  /** The first pending ids after a position, or with no position the first of all. */
  public List<Preview> pendingAfter(@Nullable Position position, int limit) {
    List<Preview> first = List.of();
    for (Shard shard : queue.shards) {
      first =
          Stream.concat(first.stream(), shard.previewsAfter(position, limit).stream())
              .sorted(Comparator.comparing(Preview::position))
              .limit(limit)
              .toList();
    }
    return first;
  }

  /** Returns false for an id that is not in the queue, or that is held and has no follow-up. */
  public boolean runNow(byte[] id) {
    return queue.shardOf(id).runNow(id);
  }

  /** Returns whether the id was pending or in flight. */
  public boolean remove(byte[] id) {
    return queue.shardOf(id).remove(id);
  }
}
