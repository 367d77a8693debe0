package io.github.delayqueue.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Numbers, times and payloads as people read them. */
public final class Words {
  private Words() {}

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** The two largest units. */
  public static String duration(Duration time) {
    if (time.toDays() > 0) {
      return pair(time.toDays(), "d", time.toHoursPart(), "h");
    } else if (time.toHours() > 0) {
      return pair(time.toHours(), "h", time.toMinutesPart(), "min");
    } else if (time.toMinutes() > 0) {
      return pair(time.toMinutes(), "min", time.toSecondsPart(), "s");
    }
    return time.toSeconds() > 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
  }

  public static String relative(Instant time, Instant now) {
    Duration ahead =
        Duration.ofSeconds(
            time.getEpochSecond() - now.getEpochSecond(), time.getNano() - now.getNano());
    return time.isAfter(now) ? "in " + duration(ahead) : duration(ahead.negated()) + " ago";
  }

  public static String time(Instant time, Instant now) {
    return time + " (" + relative(time, now) + ")";
  }

  /** The text of the bytes, or nothing if they are not UTF-8. */
  public static Optional<String> textOf(byte[] bytes) {
    // A strict decoder needs two more bytes of memory for each, and a line can be very long.
    return Optional.of(new String(bytes, UTF_8))
        .filter(text -> text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes));
  }

  public static String payload(byte @Nullable [] payload, int width) {
    if (payload == null) {
      return "-";
    }
    return textOf(payload)
        .map(text -> text.isEmpty() ? "(empty)" : shorten(text, width))
        .orElseGet(() -> "(" + count(payload.length, "byte") + ", not text)");
  }

  /** The names are in quotes, because they may hold anything. */
  public static String increments(Map<String, Long> increments) {
    return increments.isEmpty()
        ? "-"
        : increments.entrySet().stream()
            .map(one -> Log.quote(one.getKey()) + "=" + one.getValue())
            .collect(Collectors.joining(" "));
  }

  public static String shorten(String text, int width) {
    return text.codePointCount(0, text.length()) <= width
        ? text
        : text.substring(0, text.offsetByCodePoints(0, width - 3)) + "...";
  }

  private static String pair(long large, String largeUnit, int small, String smallUnit) {
    return number(large) + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
  }
}
