package io.github.delayqueue.internal.store;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to do with one id of a lease.
 *
 * @param error why the attempt failed, or null if it did not
 */
public record Outcome(Action action, long delayMillis, @Nullable String error, NextRun next) {
  public static final Outcome ACK = of(Action.ACK, null);
  public static final Outcome RELEASE = of(Action.RELEASE, null);
  public static final Outcome UNCHANGED = of(Action.LEAVE, null);

  /** The characters of settle.lua that mean something as its results too. */
  static final char ACKED = 'a';

  static final char RETRIED = 'r';
  static final char RETRIED_FREE = 'f';
  static final char DIED = 'd';
  static final char LEFT = '-';

  /** The actions of settle.lua. */
  public enum Action {
    ACK,
    RETRY,
    /** A retry that uses no attempt. */
    FREE_RETRY,
    /** The same for a probe, which stays due. */
    FREE_PROBE,
    SNOOZE,
    DIE,
    RELEASE,
    /** Stays in flight, and knows how the series goes on if the lease expires. */
    PREPARE_LAST_RUN,
    LEAVE
  }

  public static Outcome of(Action action, @Nullable String error) {
    return new Outcome(action, 0, error, NextRun.NOT_RECURRING);
  }

  public static Outcome after(Action action, long delayMillis, @Nullable String error) {
    return new Outcome(action, delayMillis, error, NextRun.NOT_RECURRING);
  }

  public Outcome withNext(NextRun run) {
    return new Outcome(action, delayMillis, error, run);
  }

  /** At least the bytes that it adds to a script. */
  public int size() {
    return action == Action.DIE && error != null ? 3 * error.length() : 0;
  }

  /** Returns the action's character, and adds its arguments. */
  char encode(Args args) {
    String nextRun = next.text();
    return switch (action) {
      case ACK -> next.hasTime() ? with('n', args, nextRun) : ACKED;
      case RETRY -> with(RETRIED, args, Long.toString(delayMillis));
      case FREE_RETRY -> with(RETRIED_FREE, args, Long.toString(delayMillis));
      case FREE_PROBE -> 'p';
      case SNOOZE -> with('z', args, Long.toString(delayMillis));
      case DIE -> with(DIED, args.add(Objects.requireNonNull(error)), nextRun);
      case RELEASE -> 'l';
      case PREPARE_LAST_RUN -> with('s', args, nextRun);
      case LEAVE -> LEFT;
    };
  }

  private static char with(char code, Args args, String argument) {
    args.add(argument);
    return code;
  }
}
