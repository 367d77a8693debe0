package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Log;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and times as people write them. */
final class Parsing {
  private static final Pattern DURATION_PART =
      Pattern.compile("\\G\\s*(\\d{1,9})\\s*(ms|s|min|m|h|d)");

  private Parsing() {}

  /** Reads a duration such as 90s, 1h30m or -5m. */
  static Duration duration(String text) {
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
  static Instant time(String text) {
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

  /** Shows a wrong value, which may be of any length, in a message. */
  static String quote(String text) {
    return Log.quote(Words.shorten(text, 40));
  }
}
