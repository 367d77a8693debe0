package io.github.delayqueue.chaos;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The history of a counter queue. Every amount is positive.
 *
 * @param sent the sums of all adds, with those that failed or were cut off
 */
record Counts(Map<Cell, Long> sent, Map<Cell, Long> acknowledged, List<Commit> commits) {
  /** One sum of the table. */
  record Cell(String id, String name) {}

  /**
   * A handler's upsert of one row. Its time lies within the call, and no handler reads the table.
   * So a database could have applied the commits in the order of their times.
   */
  record Commit(long time, String id, long sequence, Map<String, Long> increments) {}

  Counts() {
    this(new HashMap<>(), new HashMap<>(), new ArrayList<>());
  }
}
