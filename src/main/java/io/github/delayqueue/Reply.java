package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A script's answer as a list. Lua's false, and any place past the end, is absent. */
final class Reply {
  private final List<?> values;

  Reply(@Nullable Object answer) {
    values = answer instanceof List<?> list ? list : answer == null ? List.of() : List.of(answer);
  }

  int size() {
    return values.size();
  }

  boolean has(int index) {
    return get(index) != null;
  }

  long number(int index) {
    return (Long) Objects.requireNonNull(get(index));
  }

  byte[] bytes(int index) {
    return Objects.requireNonNull(bytesOrNull(index));
  }

  byte @Nullable [] bytesOrNull(int index) {
    return (byte[]) get(index);
  }

  String text(int index) {
    return new String(bytes(index), UTF_8);
  }

  Reply list(int index) {
    return new Reply(get(index));
  }

  /** A score in whole milliseconds. A bare ZADD may have written a fraction or an infinity. */
  long score(int index) {
    byte[] text = bytes(index);
    long whole = 0;
    for (byte digit : text) {
      if (digit < '0' || digit > '9') {
        return (long) Double.parseDouble(text(index).replace("inf", "Infinity"));
      }
      whole = whole * 10 + digit - '0';
    }
    return text.length > 18 ? Long.MAX_VALUE : whole;
  }

  private @Nullable Object get(int index) {
    return index < values.size() ? values.get(index) : null;
  }
}
