package io.github.delayqueue.web;

import io.github.delayqueue.admin.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** A time as a page shows it: in the zone of the dashboard's machine, and as seen from now. */
record Moment(Instant time, Instant now) {
  private static final DateTimeFormatter FULL = withZone("uuuu-MM-dd HH:mm:ss");
  private static final DateTimeFormatter CLOCK = withZone("HH:mm:ss");
  static final DateTimeFormatter MINUTE = withZone("HH:mm");

  String full() {
    return FULL.format(time);
  }

  String clock() {
    return CLOCK.format(time);
  }

  String relative() {
    return Duration.between(time, now).abs().toSeconds() == 0 ? "now" : Words.relative(time, now);
  }

  /** An offset means the same to every reader, which a name such as CST does not. */
  private static DateTimeFormatter withZone(String pattern) {
    return new DateTimeFormatterBuilder()
        .appendPattern(pattern + " 'UTC'")
        .appendOffset("+HH:MM", "")
        .toFormatter(Locale.ROOT)
        .withZone(ZoneId.systemDefault());
  }
}
