package io.github.delayqueue.model;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Increments by name, and their limits in counters.md. */
record Sums(Map<String, Long> byName) {
  static final Sums NONE = new Sums(Map.of());
  static final long MOST = 1L << 53;
  static final int MOST_NAMES = 64;

  static Sums draw(Dice dice, boolean nearLimits) {
    Map<String, Long> amounts = new TreeMap<>();
    for (int i = dice.oneOf(0, 1, 1, 1, 1, 2); i > 0; i--) {
      amounts.put(dice.oneOf(0, 0, 1) == 0 ? "x" : "y", (long) dice.oneOf(-2, -1, 0, 1, 1, 2, 300));
    }
    if (nearLimits && dice.oneIn(3)) {
      amounts.put("x", dice.oneOf(1, 1, -1) * (MOST / dice.oneOf(1, 1, 2) - dice.oneOf(0, 1, 2)));
    }
    if (nearLimits && dice.oneIn(5)) {
      String prefix = dice.oneIn(3) ? "m" : "n";
      IntStream.range(0, dice.oneOf(1, 2, MOST_NAMES - 2))
          .forEach(i -> amounts.put(prefix + i, 1L));
    }
    return new Sums(amounts);
  }

  Sums plus(Sums other) {
    Map<String, Long> sums = new TreeMap<>(byName);
    other.byName.forEach((name, amount) -> sums.merge(name, amount, Math::addExact));
    return new Sums(sums);
  }

  Sums sizes() {
    Map<String, Long> sizes = new TreeMap<>();
    byName.forEach((name, amount) -> sizes.put(name, Math.abs(amount)));
    return new Sums(sizes);
  }

  long largestSize() {
    return byName.values().stream().mapToLong(Math::abs).max().orElse(0);
  }

  boolean hasTooManyNames() {
    return byName.size() > MOST_NAMES;
  }

  boolean fits() {
    return largestSize() <= MOST && !hasTooManyNames();
  }

  @Override
  public String toString() {
    return byName.isEmpty() ? "" : " " + new TreeMap<>(byName);
  }
}
