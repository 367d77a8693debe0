package io.github.delayqueue.internal.store;

/** What became of an add, as the characters of add/results.lua. */
public final class AddResult {
  /** Its id was pending already. */
  public static final byte MERGED = '0';

  /** It made its id pending. */
  public static final byte ADDED = '1';

  /** Its version was too old, and it changed nothing. */
  public static final byte STALE = '2';

  private AddResult() {}
}
