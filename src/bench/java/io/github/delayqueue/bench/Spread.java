package io.github.delayqueue.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The median and the range of some figures. */
record Spread(double median, double min, double max) {
  static Spread of(DoubleStream figures) {
    double[] sorted = figures.sorted().toArray();
    int count = sorted.length;
    return count == 0
        ? new Spread(Double.NaN, Double.NaN, Double.NaN)
        : new Spread(
            (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]);
  }

  /** Three significant digits, with commas between thousands. */
  static String format(double figure) {
    if (!Double.isFinite(figure)) {
      return "";
    }
    BigDecimal rounded = new BigDecimal(figure, new MathContext(3));
    return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
  }

  String withRange() {
    return min < max
        ? format(median) + " (" + format(min) + " to " + format(max) + ")"
        : format(median);
  }
}
