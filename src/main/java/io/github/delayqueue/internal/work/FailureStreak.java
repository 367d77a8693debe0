package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.store.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The whole failures of a worker since its last success, and whether they point to an outage and
 * not to a few bad ids. Not thread-safe.
 */
final class FailureStreak {
  private static final int UNRELATED_FAILURES = 5;

  /** The ids of failed calls, of which no two have one in common. */
  private final List<Set<String>> unrelated = new ArrayList<>();

  private long sinceMillis;

  /** Returns for how long the calls have been failing, on the server's clock. */
  long failed(List<Entry> entries, long serverMillis) {
    sinceMillis = unrelated.isEmpty() ? serverMillis : sinceMillis;
    Set<String> ids = entries.stream().map(Entry::id).collect(Collectors.toSet());
    List<Set<String>> related =
        unrelated.stream().filter(other -> !Collections.disjoint(other, ids)).toList();
    // A part takes the place of the batch that it was split from, so that the other parts count.
    if (related.size() == 1 && ids.size() < related.get(0).size()) {
      unrelated.set(unrelated.indexOf(related.get(0)), ids);
    } else if (related.isEmpty() && !pointsToOutage()) {
      unrelated.add(ids);
    }
    return serverMillis - sinceMillis;
  }

  void succeeded() {
    unrelated.clear();
  }

  boolean pointsToOutage() {
    return unrelated.size() == UNRELATED_FAILURES;
  }
}
