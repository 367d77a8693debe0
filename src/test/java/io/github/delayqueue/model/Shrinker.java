package io.github.delayqueue.model;

/** Leaves steps out of a failing sequence for as long as it still fails. */
final class Shrinker {
  private Sequence shortest;
  private Sequence.Result result;

  private Shrinker(Sequence failing, Sequence.Result result) {
    shortest = failing;
    this.result = result;
  }

  /** Returns the result of the shortest failing sequence that it finds. */
  static Sequence.Result shrink(Sequence failing, Sequence.Result result)
      throws InterruptedException {
    Shrinker shrinker = new Shrinker(failing, result);
    int before;
    do {
      before = shrinker.length();
      for (int count = Integer.highestOneBit(before); count > 0; count /= 2) {
        shrinker.leaveOut(count);
      }
    } while (shrinker.length() < before);
    return shrinker.result;
  }

  private int length() {
    return shortest.steps().size();
  }

  private void leaveOut(int count) throws InterruptedException {
    for (int end = length(); end > 0; end -= count) {
      Sequence shorter = shortest.without(Math.max(0, end - count), end);
      Sequence.Result tried = shorter.run();
      if (tried.failure() != null) {
        shortest = shorter;
        result = tried;
      }
    }
  }
}
