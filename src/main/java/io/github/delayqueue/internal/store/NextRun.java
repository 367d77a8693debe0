package io.github.delayqueue.internal.store;

import java.util.OptionalLong;

/**
 * What a consumer knows about the run that follows an attempt.
 *
 * @param text as end_attempt.lua reads it
 */
public record NextRun(String text) {
  /** The consumer has no {@code recur} function. */
  public static final NextRun NOT_RECURRING = new NextRun("");

  /** The series ends, or this is an extra run. */
  public static final NextRun NONE = new NextRun("-");

  /** The function has given no result, so a death stops the series until a redrive. */
  public static final NextRun UNKNOWN = new NextRun("?");

  public static NextRun of(OptionalLong due) {
    return due.isPresent() ? new NextRun(Long.toString(due.getAsLong())) : NONE;
  }

  boolean hasTime() {
    return !equals(NOT_RECURRING) && !equals(NONE) && !equals(UNKNOWN);
  }
}
