package io.github.delayqueue.model;

import io.github.delayqueue.DelayQueue;
import java.util.List;

/** The settings of a grouped queue. A limit of 0 is not set. */
record Grouping(char separator, int maxInFlight, int ratePerGroup, int rateOfQueue) {
  /** With an id that has no separator, one that has two, and groups whose names begin alike. */
  private static final List<List<String>> IDS =
      List.of(
          List.of("a:1"),
          List.of("a:1", "a"),
          List.of("a:1", "a:2"),
          List.of("a:1", "b"),
          List.of("a:1", "a:2", "ab:1"),
          List.of("a", "a:", "a:b:1", "b:1", "b:2"),
          List.of(":1", ":2", "a:1", "a:10", "a:2", "d", "e:1"));

  static Grouping draw(Dice dice, int shards) {
    return new Grouping(
        dice.oneIn(4) ? '→' : ':',
        dice.oneOf(0, 0, 1, 1, 2),
        dice.oneOf(0, 0, 0, 1, 20, 30),
        shards == 1 && dice.oneIn(6) ? dice.oneOf(10, 20) : 0);
  }

  List<String> drawIds(Dice dice) {
    return dice.oneOf(IDS).stream().map(id -> id.replace(':', separator)).toList();
  }

  String groupOf(String id) {
    int end = id.indexOf(separator);
    return end < 0 ? id : id.substring(0, end);
  }

  void applyTo(DelayQueue.Builder builder) {
    builder.groupBy(separator);
    if (maxInFlight > 0) {
      builder.maxInFlightPerGroup(maxInFlight);
    }
    if (ratePerGroup > 0) {
      builder.rateLimitPerGroup(ratePerGroup);
    }
    if (rateOfQueue > 0) {
      builder.rateLimit(rateOfQueue);
    }
  }
}
