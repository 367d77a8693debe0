package io.github.delayqueue.bench;

import java.math.BigDecimal;

/**
 * How a result is judged.
 *
 * @param target NaN for a result that is only reported
 */
record Goal(Kind kind, double target) {
  enum Kind {
    /** The first row's throughput over the second's. */
    SPEED("First row / this", "at least %s times"),
    /** The second row's time over the first's. */
    SOONER("This / first row", "at least %s times sooner"),
    /** The first row's milliseconds less the second's. */
    EXCESS("First row - this", "at most %s ms more"),
    /** The first row's cost over the second's. */
    COST("First row / this", "at most %s times"),
    /** The first row's median. */
    LEVEL("", "at most %s"),
    /** The largest figure in any row. */
    WORST("", "none over %s");

    final String column;
    private final String wording;

    Kind(String column, String wording) {
      this.column = column;
      this.wording = wording;
    }

    boolean compares() {
      return !column.isEmpty();
    }

    double compare(double first, double other) {
      return switch (this) {
        case SOONER -> other / first;
        case EXCESS -> first - other;
        default -> first / other;
      };
    }
  }

  static Goal none(Kind kind) {
    return new Goal(kind, Double.NaN);
  }

  boolean hasTarget() {
    return !Double.isNaN(target);
  }

  String wording() {
    return hasTarget()
        ? kind.wording.formatted(BigDecimal.valueOf(target).stripTrailingZeros().toPlainString())
        : "";
  }

  String verdict(double reached) {
    if (!hasTarget()) {
      return "";
    }
    boolean moreIsBetter = kind == Kind.SPEED || kind == Kind.SOONER;
    return (moreIsBetter ? reached >= target : reached <= target) ? "met" : "missed";
  }
}
