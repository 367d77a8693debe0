package io.github.delayqueue.chaos;

import java.util.ArrayList;
import java.util.List;

/**
 * The faults that change what the rules expect, in epoch microseconds.
 *
 * @param crashes when each primary stopped whose replica then took over
 * @param firstReleaseLives when a process of the first release ran
 * @param outages when every handler failed, and every circuit breaker had been open for a while
 */
record Timeline(List<Long> crashes, List<Span> firstReleaseLives, List<Span> outages) {
  record Span(long from, long to) {
    boolean contains(long time) {
      return from <= time && time <= to;
    }
  }

  Timeline() {
    this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  boolean hasCrashBetween(long from, long to) {
    return crashes.stream().anyMatch(at -> from < at && at < to);
  }

  boolean hasFirstReleaseBetween(long from, long to) {
    return firstReleaseLives.stream().anyMatch(life -> life.from() <= to && from <= life.to());
  }

  boolean hasOutageAround(long from, long to) {
    return outages.stream().anyMatch(outage -> outage.contains(from) && outage.contains(to));
  }
}
