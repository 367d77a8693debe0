package io.github.delayqueue.cli;

import java.util.ArrayList;
import java.util.List;

/** Counts the characters that the writing scripts give for their values. */
final class Tally {
  private final long[] counts = new long[128];

  void add(String results) {
    results.chars().forEach(result -> counts[result]++);
  }

  long fresh() {
    return counts['n'];
  }

  long merged() {
    return counts['m'];
  }

  long stale() {
    return counts['s'];
  }

  long taken() {
    return counts['d'];
  }

  long kept() {
    return counts['k'];
  }

  Json addTo(Json json) {
    return json.with("added", fresh()).with("merged", merged()).with("stale", stale());
  }

  /** What a user should know about ids that did not simply become pending. */
  List<String> remarksOnIds() {
    List<String> remarks = new ArrayList<>();
    if (merged() > 0) {
      remarks.add(Words.count(merged(), "id") + " merged with what the queue already had.");
    }
    if (stale() > 0) {
      remarks.add(
          "Left out "
              + Words.count(stale(), "id")
              + ", because the queue knows that version or a newer one.");
    }
    return remarks;
  }
}
