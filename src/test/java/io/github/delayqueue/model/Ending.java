package io.github.delayqueue.model;

import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.RetryAfterException;
import io.github.delayqueue.SnoozeException;
import java.util.List;

/** A way to end an attempt. The cause is null if no error is given. */
record Ending(Kind kind, long delay, RuntimeException cause) {
  enum Kind {
    ACK,
    RETRY,
    RETRY_AFTER,
    SNOOZE,
    FAIL,
    RELEASE
  }

  static final Ending ACK = new Ending(Kind.ACK, 0, null);

  static Ending ofLease(Dice dice) {
    return draw(dice, dice.oneOf(List.of(Kind.values())), dice.oneIn(2));
  }

  /** A handler cannot release its ids, or retry them without an error. */
  static Ending ofHandler(Dice dice) {
    Kind kind =
        dice.below(5) < 2
            ? Kind.ACK
            : dice.oneOf(
                List.of(
                    Kind.RETRY, Kind.RETRY_AFTER, Kind.SNOOZE, Kind.SNOOZE, Kind.FAIL, Kind.FAIL));
    return draw(dice, kind, kind == Kind.RETRY || dice.oneIn(2));
  }

  static Ending draw(Dice dice, Kind kind, boolean hasCause) {
    RuntimeException cause = hasCause ? new IllegalStateException("e" + dice.below(100)) : null;
    return switch (kind) {
      case ACK, RELEASE -> new Ending(kind, 0, null);
      case RETRY -> new Ending(kind, Setup.BACKOFF, cause);
      case RETRY_AFTER -> new Ending(kind, dice.oneOf(0, 20, 70), cause);
      case SNOOZE -> new Ending(kind, dice.oneOf(0, 20, 70), null);
      case FAIL -> new Ending(kind, 0, cause);
    };
  }

  /** What a handler throws to end so, or null if it throws nothing. */
  RuntimeException exception() {
    return switch (kind) {
      case ACK, RELEASE, RETRY -> cause;
      case RETRY_AFTER -> new RetryAfterException(Minutes.duration(delay), cause);
      case SNOOZE -> new SnoozeException(Minutes.duration(delay));
      case FAIL -> new PermanentFailureException(cause);
    };
  }

  String errorText() {
    if (cause == null) {
      return "";
    }
    return cause.getCause() == null ? cause.toString() : cause + "; caused by " + cause.getCause();
  }

  @Override
  public String toString() {
    return kind + (delay > 0 ? " " + delay : "") + (cause == null ? "" : " " + cause.getMessage());
  }
}
