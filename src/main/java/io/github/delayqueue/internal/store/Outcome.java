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
      case ACK -> next.hasTime() ? with('n', args, nextRun) : 'a';
      case RETRY -> with('r', args, Long.toString(delayMillis));
      case FREE_RETRY -> with('f', args, Long.toString(delayMillis));
      case FREE_PROBE -> 'p';
      case SNOOZE -> with('z', args, Long.toString(delayMillis));
      case DIE -> with('d', args.add(Objects.requireNonNull(error)), nextRun);
      case RELEASE -> 'l';
      case PREPARE_LAST_RUN -> with('s', args, nextRun);
      case LEAVE -> '-';
    };
  }

  private static char with(char code, Args args, String argument) {
    args.add(argument);
    return code;
  }
}
