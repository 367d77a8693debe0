package io.github.delayqueue.web;

import io.github.delayqueue.admin.Minute;
import io.github.delayqueue.admin.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * One count over time, as bars. Each bar has a place 10 wide and 100 high.
 *
 * @param tone a class of the style sheet
 */
record Chart(String label, String tone, int minutesPerBar, List<Bar> bars) {
  record Bar(int x, Instant start, long count) {
    String time() {
      return Moment.MINUTE.format(start);
    }
  }

  /** Bars begin at round times, so that they keep their counts while the chart moves on. */
  static Chart of(
      String label,
      String tone,
      List<Minute> minutes,
      int minutesPerBar,
      ToLongFunction<Minute> count) {
    long seconds = 60L * minutesPerBar;
    Map<Long, Long> sums =
        minutes.stream()
            .collect(
                Collectors.groupingBy(
                    minute -> minute.start().getEpochSecond() / seconds * seconds,
                    TreeMap::new,
                    Collectors.summingLong(count)));
    List<Bar> bars = new ArrayList<>();
    sums.forEach(
        (start, sum) -> bars.add(new Bar(10 * bars.size(), Instant.ofEpochSecond(start), sum)));
    return new Chart(label, tone, minutesPerBar, bars);
  }

  long total() {
    return bars.stream().mapToLong(Bar::count).sum();
  }

  long peak() {
    return bars.stream().mapToLong(Bar::count).max().orElse(0);
  }

  int width() {
    return 10 * bars.size();
  }

  String scale() {
    String unit = minutesPerBar == 1 ? " a minute" : " in " + minutesPerBar + " minutes";
    return peak() == 0 ? "none" : "up to " + Words.number(peak()) + unit;
  }

  String from() {
    return bars.get(0).time();
  }

  String path() {
    return path(peak());
  }

  /** The outline of all bars, if {@code top} fills the height. The least count can be seen. */
  String path(long top) {
    return bars.stream()
        .filter(bar -> bar.count() > 0)
        .map(
            bar -> {
              long height = Math.max(3, Math.round(100.0 * bar.count() / top));
              return "M" + (bar.x() + 1) + " 100v-" + height + "h8v" + height + "z";
            })
        .collect(Collectors.joining());
  }
}
