package io.github.delayqueue.model;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  long seed() {
    return random.nextLong();
  }

  int below(int bound) {
    // One number per choice, whatever the bound, keeps the later choices of a step the same.
    return (int) (random.nextDouble() * bound);
  }

  boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  int oneOf(int... values) {
    return values[below(values.length)];
  }

  <T> T oneOf(List<T> values) {
    return values.get(below(values.size()));
  }
}
