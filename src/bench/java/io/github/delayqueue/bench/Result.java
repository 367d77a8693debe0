package io.github.delayqueue.bench;

import java.util.List;

/**
 * One table of the report.
 *
 * @param rows the subject first, and then what its target is set against
 * @param method what all the rows have in common
 */
record Result(String title, String unit, Goal goal, List<Series> rows, String method) {
  /** The figure that the target is about. */
  Spread reached() {
    return switch (goal.kind()) {
      case LEVEL -> rows.get(0).values();
      case WORST ->
          Spread.of(
              rows.stream()
                  .flatMap(row -> row.samples().stream())
                  .mapToDouble(Sample::value)
                  .max()
                  .stream());
      default -> against(rows.get(1));
    };
  }

  Spread against(Series row) {
    return rows.get(0).against(row, goal.kind()::compare);
  }
}
