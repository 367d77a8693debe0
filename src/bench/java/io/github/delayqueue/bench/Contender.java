package io.github.delayqueue.bench;

import java.util.concurrent.Callable;

/**
 * One side of a comparison.
 *
 * @param does a line for the report on the work that this side does
 * @param turn sets the server up, and measures once
 * @param once whether it runs in the first round only, because its turn is mostly waiting
 */
record Contender(String name, String does, Callable<Sample> turn, boolean once) {
  static final String OURS = "redis-delay-queue";
  static final String RELEASE = "Last release";
  static final String BARE = "Bare Jedis";
  static final String HAND_WRITTEN = "Hand-written queue";
  static final String SCORED_SET = "RScoredSortedSet";
  static final String DELAYED_QUEUE = "RDelayedQueue";

  Contender(String name, String does, Callable<Sample> turn) {
    this(name, does, turn, false);
  }

  Sample takeTurn() {
    try {
      return turn.call();
    } catch (Exception e) {
      throw new IllegalStateException("A turn of " + name + " failed", e);
    }
  }

  Contender firstRoundOnly() {
    return new Contender(name, does + "; first round only", turn, true);
  }
}
