package io.github.delayqueue.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What one dequeue of a shard found.
 *
 * @param cutoff for a batch, the server's time less the offset
 * @param runsAlone whether the worker must handle nothing beside this batch
 * @param waitMicros the time until another look is worthwhile
 */
public record DequeueResult(
    Status status, List<Entry> batch, long cutoff, boolean runsAlone, long waitMicros) {
  /** What the caller should do next. */
  public enum Status {
    /** There is a batch, or a time to wait. */
    DONE,
    /** Follow-ups were parked, and there may be more. */
    AGAIN,
    /** Leases have expired. */
    RECLAIM,
    /** The next id is for a worker that is idle. */
    NEEDS_IDLE_WORKER
  }

  public static DequeueResult nothingFor(long waitMicros) {
    return new DequeueResult(Status.DONE, List.of(), 0, false, waitMicros);
  }

  public static DequeueResult of(Status status) {
    return new DequeueResult(status, List.of(), 0, false, 0);
  }

  static DequeueResult of(
      Table reply, long offsetMillis, long lockRetryMillis, UnaryOperator<Entry> decode) {
    return switch (reply.text("status")) {
      case "wait" -> nothingFor(reply.number("micros"));
      case "locked" -> nothingFor(lockRetryMillis * 1000);
      case "again", "waiting" -> of(Status.AGAIN);
      case "reclaim" -> of(Status.RECLAIM);
      case "alone" -> of(Status.NEEDS_IDLE_WORKER);
      default ->
          new DequeueResult(
              Status.DONE,
              batchOf(reply, decode),
              reply.number("time") - offsetMillis,
              reply.has("alone"),
              0);
    };
  }

  private static List<Entry> batchOf(Table reply, UnaryOperator<Entry> decode) {
    long token = Long.parseLong(reply.text("token"));
    Table rows = reply.table("rows");
    Table payloads = reply.table("payloads");
    Table attempts = reply.table("attempts");
    Table versions = reply.table("versions");
    Table firstDues = reply.table("firstDues");
    Table failedAts = reply.table("failedAts");
    Table extras = reply.table("extras");
    List<Entry> batch = new ArrayList<>(rows.size() / 2);
    long firstDue = rows.score(1);
    for (int i = 0; i < rows.size() / 2; i++) {
      long due = rows.has(2 * i + 1) ? rows.score(2 * i + 1) : firstDue;
      batch.add(
          new Entry(
              rows.bytes(2 * i),
              payloads.bytesOrNull(i),
              versions.version(i),
              due,
              firstDues.has(i) ? firstDues.score(i) : due,
              attempts.has(i) ? (int) attempts.number(i) : 1,
              token,
              failedAts.has(i) ? failedAts.score(i) : 0,
              extras.has(i)));
    }
    batch.replaceAll(decode);
    return batch;
  }
}
