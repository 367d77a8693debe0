package io.github.delayqueue;

import java.time.Duration;

/**
 * What adding a pending id does to its due time. The newest payload wins under every policy, and
 * none moves an id that waits out a backoff. Immutable.
 */
public final class RepeatPolicy {
  /** The policy's name in add.lua. */
  final String rule;

  /** 0 for no limit. */
  final long longestWaitMillis;

  private RepeatPolicy(String rule, long longestWaitMillis) {
    this.rule = rule;
    this.longestWaitMillis = longestWaitMillis;
  }

  /**
   * Keeps the first due time: an id comes out once a delay, however often it is added.
   *
   * @return the default policy
   */
  public static RepeatPolicy keepFirst() {
    return new RepeatPolicy("first", 0);
  }

  /**
   * Keeps the earlier of the two due times: an urgent add pulls an id forward.
   *
   * @return the policy
   */
  public static RepeatPolicy keepEarliest() {
    return new RepeatPolicy("earliest", 0);
  }

  /**
   * Takes the new due time (debounce): an id comes out once its adds stop, and not while they go
   * on.
   *
   * @return the policy
   */
  public static RepeatPolicy restartDelay() {
    return new RepeatPolicy("restart", 0);
  }

  /**
   * Takes the new due time (debounce), up to a limit, so that a busy id still comes out.
   *
   * @param longestWait how long after the add that made an id pending repeats may push it
   * @return the policy
   */
  public static RepeatPolicy restartDelay(Duration longestWait) {
    return new RepeatPolicy("restart", Checks.positive(longestWait, "longestWait"));
  }

  boolean movesDueTime() {
    return !rule.equals("first");
  }
}
