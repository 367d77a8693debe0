package io.github.delayqueue.admin;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts how often each text occurs, in bounded memory. When it is full it forgets the rarer half,
 * so that a common text is found however late it comes.
 */
public final class Commonest {
  private static final int MAX_TEXTS = 2000;
  private static final Comparator<Count> COMMONEST_FIRST =
      Comparator.comparingLong(Count::count).reversed().thenComparing(Count::text);

  /** One text, and when it last occurred. */
  public record Count(String text, long count, Instant last) {
    private Count plus(Count other) {
      return new Count(text, count + other.count, Collections.max(List.of(last, other.last)));
    }
  }

  private final Map<String, Count> counts = new HashMap<>();
  private boolean isExact = true;

  Commonest() {}

  void add(String text, Instant time) {
    counts.merge(text, new Count(text, 1, time), Count::plus);
    if (counts.size() > MAX_TEXTS) {
      List<Count> kept = first(MAX_TEXTS / 2);
      counts.clear();
      kept.forEach(count -> counts.put(count.text(), count));
      isExact = false;
    }
  }

  public List<Count> first(int limit) {
    return counts.values().stream().sorted(COMMONEST_FIRST).limit(limit).toList();
  }

  /** If this is false, a count may be too low. */
  public boolean isExact() {
    return isExact;
  }
}
