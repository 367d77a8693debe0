package io.github.delayqueue.bench;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** A contender's samples, in the order of the rounds. */
record Series(String name, String does, List<Sample> samples) {
  Spread values() {
    return Spread.of(samples.stream().mapToDouble(Sample::value));
  }

  Spread cpuMicros() {
    return Spread.of(samples.stream().mapToDouble(Sample::cpuMicros));
  }

  /** Compares within each round, so that a slow spell of the machine falls on both sides. */
  Spread against(Series other, DoubleBinaryOperator compare) {
    return Spread.of(
        IntStream.range(0, Math.min(samples.size(), other.samples.size()))
            .mapToDouble(
                i -> compare.applyAsDouble(samples.get(i).value(), other.samples.get(i).value())));
  }
}
