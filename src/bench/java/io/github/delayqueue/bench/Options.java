package io.github.delayqueue.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the system properties ask for.
 *
 * @param workloads {@code bench.only}: names with commas between; all by default
 * @param rounds {@code bench.rounds}: the measured turns of each contender
 * @param scale {@code bench.scale}: multiplies counts and times, for smoke tests
 * @param release {@code bench.release}: a released jar that joins the throughput workloads
 * @param peers {@code bench.peers}: false leaves only the library and bare Jedis in those workloads
 * @param silent {@code bench.silent}: true lets the library join them again with its reports off
 */
record Options(
    List<String> workloads,
    int rounds,
    double scale,
    @Nullable Path release,
    boolean peers,
    boolean silent) {
  static Options fromProperties(Collection<String> known) {
    String only = System.getProperty("bench.only", String.join(",", known));
    List<String> workloads = List.of(only.strip().split("\\s*,\\s*"));
    int rounds = Integer.parseInt(System.getProperty("bench.rounds", "5"));
    double scale = Double.parseDouble(System.getProperty("bench.scale", "1"));
    String release = System.getProperty("bench.release");
    if (!known.containsAll(workloads)) {
      throw new IllegalArgumentException("bench.only must be among " + known + ", but is " + only);
    }
    if (rounds < 1) {
      throw new IllegalArgumentException("bench.rounds must be 1 or more, but is " + rounds);
    }
    if (!(scale > 0 && scale <= 1)) {
      throw new IllegalArgumentException("bench.scale must be in (0, 1], but is " + scale);
    }
    return new Options(
        workloads,
        rounds,
        scale,
        release == null ? null : Path.of(release),
        flag("bench.peers", "true"),
        flag("bench.silent", "false"));
  }

  private static boolean flag(String property, String byDefault) {
    String value = System.getProperty(property, byDefault);
    if (!value.equals("true") && !value.equals("false")) {
      throw new IllegalArgumentException(property + " must be true or false, but is " + value);
    }
    return value.equals("true");
  }

  int count(int full) {
    return (int) Math.ceil(full * scale);
  }

  Duration millis(int full) {
    return Duration.ofMillis(count(full));
  }
}
