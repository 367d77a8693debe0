package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;

/** What became of an add, as the characters of add/results.lua. */
public final class AddResult {
  /** Its id was pending already. */
  public static final byte MERGED = '0';

  /** It made its id pending. */
  public static final byte ADDED = '1';

  /** Its version was too old, and it changed nothing. */
  public static final byte STALE = '2';

  /** A counter queue has refused it for one of these reasons, and it changed nothing. */
  private static final byte SUM_TOO_LARGE = '3';

  private static final byte TOO_MANY_NAMES = '4';

  private AddResult() {}

  public static boolean isRefusal(byte result) {
    return result == SUM_TOO_LARGE || result == TOO_MANY_NAMES;
  }

  /** Says why an add was refused. */
  public static String refusalOf(Addition add, byte result) {
    return "the add of "
        + Log.quote(new String(add.id(), UTF_8))
        + " was refused, because the id would have "
        + (result == SUM_TOO_LARGE
            ? "a pending sum beyond 2^53, which would not be exact"
            : "more than " + Increments.MAX_NAMES + " names of pending increments");
  }
}
