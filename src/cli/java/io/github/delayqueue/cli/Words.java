package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers, times and payloads as people read them. */
final class Words {
  private static final Pattern DURATION_PART =
      Pattern.compile("\\G\\s*(\\d{1,9})\\s*(ms|s|min|m|h|d)");

  private Words() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** The two largest units. */
  static String duration(Duration time) {
    if (time.toDays() > 0) {
      return pair(time.toDays(), "d", time.toHoursPart(), "h");
    } else if (time.toHours() > 0) {
      return pair(time.toHours(), "h", time.toMinutesPart(), "min");
    } else if (time.toMinutes() > 0) {
      return pair(time.toMinutes(), "min", time.toSecondsPart(), "s");
    }
    return time.toSeconds() > 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
  }

  static String relative(Instant time, Instant now) {
    Duration ahead =
        Duration.ofSeconds(
            time.getEpochSecond() - now.getEpochSecond(), time.getNano() - now.getNano());
    return time.isAfter(now) ? "in " + duration(ahead) : duration(ahead.negated()) + " ago";
  }

  static String time(Instant time, Instant now) {
    return time + " (" + relative(time, now) + ")";
  }

  /** Reads a duration such as 90s, 1h30m or -5m. */
  static Duration parseDuration(String text) {
    String parts = text.strip().replaceFirst("^-", "");
    Duration sum = Duration.ZERO;
    int end = 0;
    for (Matcher part = DURATION_PART.matcher(parts); part.find(); end = part.end()) {
      ChronoUnit unit =
          switch (part.group(2)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            default -> ChronoUnit.MINUTES;
          };
      sum = sum.plus(Long.parseLong(part.group(1)), unit);
    }
    if ((end == 0 || end < parts.length()) && !parts.equals("0")) {
      throw new IllegalArgumentException(
          quote(text) + " is not a duration such as 500ms, 30s, 5m, 1h30m or 7d");
    }
    return text.strip().startsWith("-") ? sum.negated() : sum;
  }

  /** Reads a time with its offset from UTC, or epoch milliseconds. */
  static Instant parseTime(String text) {
    String time = text.strip();
    if (time.matches("\\d{9,11}")) {
      throw new IllegalArgumentException(
          time
              + " looks like epoch seconds; give milliseconds, or a time such as 2030-01-31T09:00:00Z");
    } else if (time.matches("-?\\d{1,18}")) {
      return Instant.ofEpochMilli(Long.parseLong(time));
    }
    // A space for the T, and an offset with no colon, are what databases and date(1) print.
    String standard =
        time.replaceFirst(" ", "T").replaceFirst("^([^T]*+T.*?) ?([+-]\\d\\d)(\\d\\d)$", "$1$2:$3");
    try {
      return OffsetDateTime.parse(standard).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          quote(text)
              + " is not a time with a zone, such as 2030-01-31T09:00:00Z or 2030-01-31T09:00:00+08:00",
          e);
    }
  }

  /** The text of the bytes, or nothing if they are not UTF-8. */
  static Optional<String> textOf(byte[] bytes) {
    // A strict decoder needs two more bytes of memory for each, and a line can be very long.
    return Optional.of(new String(bytes, UTF_8))
        .filter(text -> text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes));
  }

  static String payload(byte @Nullable [] payload, int width) {
    if (payload == null) {
      return "-";
    }
    return textOf(payload)
        .map(text -> text.isEmpty() ? "(empty)" : shorten(text, width))
        .orElseGet(() -> "(" + count(payload.length, "byte") + ", not text)");
  }

  /** Shows a wrong value, which may be of any length, in a message. */
  static String quote(String text) {
    return Log.quote(shorten(text, 40));
  }

  static String shorten(String text, int width) {
    return text.codePointCount(0, text.length()) <= width
        ? text
        : text.substring(0, text.offsetByCodePoints(0, width - 3)) + "...";
  }

  private static String pair(long large, String largeUnit, int small, String smallUnit) {
    return number(large) + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
  }
}
