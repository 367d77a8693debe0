package io.github.delayqueue.bench;

/**
 * What one turn measured.
 *
 * @param cpuMicros the server's CPU time an item, or NaN where that means nothing
 */
record Sample(double value, double cpuMicros) {
  static Sample of(double value) {
    return new Sample(value, Double.NaN);
  }

  /** The items for each second of the server's CPU time. */
  Sample perServerSecond() {
    return new Sample(1e6 / cpuMicros, cpuMicros);
  }
}
