package io.github.delayqueue.cli;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Table;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One delivery that an id is waiting for.
 *
 * @param attempts how many are used
 * @param version zero or more, or {@link Addition#NO_VERSION}
 * @param firstDueAt the due time of its first attempt, if it has been tried
 * @param crashed whether its last attempt ended with an expired lease
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
record Run(
    Instant dueAt,
    int attempts,
    long version,
    byte @Nullable [] payload,
    Mark mark,
    @Nullable Instant firstDueAt,
    boolean crashed) {

  /** A run's place in a series. */
  enum Mark {
    NONE,
    /** The next run, which has not come back from an attempt. */
    NEXT,
    /** Any other regular run. */
    REGULAR,
    EXTRA
  }

  /** Reads a run of record.lua. */
  static Run of(Table run) {
    return new Run(
        timeOf(run, "due"),
        (int) run.number("attempts"),
        run.version("version"),
        run.bytesOrNull("payload"),
        Mark.valueOf(run.text("mark").toUpperCase(Locale.ROOT)),
        run.has("firstDue") ? timeOf(run, "firstDue") : null,
        run.has("crashed"));
  }

  static String timeArgument(@Nullable Instant time) {
    return time == null ? "" : Long.toString(time.toEpochMilli());
  }

  /**
   * A bare ZADD may have written a fraction, which is due at the next millisecond, or an infinity.
   */
  static Instant timeOf(Table table, String field) {
    double millis = Math.ceil(table.exactScore(field));
    return Instant.ofEpochMilli(
        (long) Math.max(-Checks.MAX_SCORE, Math.min(Checks.MAX_SCORE, millis)));
  }

  /** A plus sign tells an empty payload from none. */
  static byte[] payloadArgument(byte @Nullable [] payload) {
    return payload == null
        ? new byte[0]
        : ByteBuffer.allocate(payload.length + 1).put((byte) '+').put(payload).array();
  }

  boolean isExtra() {
    return mark == Mark.EXTRA;
  }

  int size() {
    return payload == null ? 0 : payload.length;
  }

  void encode(Args args) {
    args.add(dueAt.toEpochMilli())
        .add(attempts)
        .add(Args.versionText(version))
        .add(payloadArgument(payload))
        .add(mark.name().toLowerCase(Locale.ROOT))
        .add(timeArgument(firstDueAt))
        .add(crashed);
  }
}
