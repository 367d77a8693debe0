package io.github.delayqueue.admin;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One delivery that an id is waiting for.
 *
 * @param attempts how many are used
 * @param version zero or more, or {@link io.github.delayqueue.internal.store.Addition#NO_VERSION}
 * @param firstDueAt the due time of its first attempt, if it has been tried
 * @param crashed whether its last attempt ended with an expired lease
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
public record Run(
    Instant dueAt,
    int attempts,
    long version,
    byte @Nullable [] payload,
    Mark mark,
    @Nullable Instant firstDueAt,
    boolean crashed) {

  /** A run's place in a series. */
  public enum Mark {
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

  public boolean isExtra() {
    return mark == Mark.EXTRA;
  }

  /**
   * A bare ZADD may have written a fraction, which is due at the next millisecond, or an infinity.
   */
  static Instant timeOf(Table table, String field) {
    double millis = Math.ceil(table.exactScore(field));
    return Instant.ofEpochMilli(
        (long) Math.max(-Checks.MAX_SCORE, Math.min(Checks.MAX_SCORE, millis)));
  }
}
