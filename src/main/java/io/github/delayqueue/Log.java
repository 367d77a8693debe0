package io.github.delayqueue;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One kind of warning, written at most once in 30 seconds, and the rules for what a log may show.
 */
final class Log {
  static final Logger LOGGER = LoggerFactory.getLogger(DelayQueue.class);
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(30);

  private long lastWritten = System.nanoTime() - QUIET_NANOS;
  private long heldBack;

  void warn(String message) {
    warn(message, null);
  }

  /** Logs where the user's code failed, but not its message, which may quote a payload. */
  void warn(String message, @Nullable Throwable userFailure) {
    long skipped;
    synchronized (this) {
      if (System.nanoTime() - lastWritten < QUIET_NANOS) {
        heldBack++;
        return;
      }
      lastWritten = System.nanoTime();
      skipped = heldBack;
      heldBack = 0;
    }
    LOGGER.warn(
        skipped == 0 ? message : message + " (and " + skipped + " more since the last such line)",
        withoutMessages(userFailure, Collections.newSetFromMap(new IdentityHashMap<>())));
  }

  private static @Nullable Throwable withoutMessages(
      @Nullable Throwable failure, Set<Throwable> seen) {
    if (failure == null || !seen.add(failure)) {
      return null;
    }
    Throwable copy =
        new Throwable(failure.getClass().getName(), withoutMessages(failure.getCause(), seen));
    copy.setStackTrace(failure.getStackTrace());
    return copy;
  }

  /** Shows an id or a name so that it cannot break a line, forge one, or steer a terminal. */
  static String quote(String text) {
    return '"' + escape(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            escaped.append(String.format("\\u%04x", (int) c));
        default -> escaped.append(c);
      }
    }
    return escaped.toString();
  }
}
