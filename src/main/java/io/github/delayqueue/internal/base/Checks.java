package io.github.delayqueue.internal.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Refuses bad input with a message that names the argument and the limit. A null is a {@link
 * NullPointerException}; anything else is an {@link IllegalArgumentException}.
 */
public final class Checks {
  public static final int MAX_ID_BYTES = 1024;

  /** The most ids in one Redis command: Lua cannot pass many more. */
  public static final int MAX_IDS_PER_COMMAND = 1000;

  /** The largest integer up to which a score holds every other. */
  public static final long MAX_SCORE = 1L << 53;

  private static final Instant EARLIEST = Instant.ofEpochMilli(-MAX_SCORE);
  private static final Instant LATEST = Instant.ofEpochMilli(MAX_SCORE);

  /** Half the range of a score, which leaves the other half for the server's time. */
  private static final Duration LONGEST_DELAY = Duration.ofMillis(MAX_SCORE / 2);

  /** About a century, which keeps every setting exact in microseconds too. */
  private static final Duration LONGEST_SETTING = Duration.ofDays(36_500);

  private Checks() {}

  public static <T> T notNull(@Nullable T value, String name) {
    if (value == null) {
      throw new NullPointerException(name + " must not be null");
    }
    return value;
  }

  public static List<String> asList(String[] ids) {
    return Arrays.asList(notNull(ids, "ids"));
  }

  /** Encodes an id, a name or a key. */
  public static byte[] id(String id, String name) {
    byte[] bytes = utf8(id, name);
    if (bytes.length == 0) {
      throw new IllegalArgumentException(name + " must not be empty");
    }
    return atMost(bytes, MAX_ID_BYTES, name);
  }

  /** Applies a check to every element before anything is written, and says which one failed. */
  public static <T, R> List<R> each(Collection<T> values, String name, Function<T, R> check) {
    List<R> checked = new ArrayList<>(notNull(values, name).size());
    try {
      for (T value : values) {
        checked.add(check.apply(value));
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + "[" + checked.size() + "]: " + e.getMessage(), e);
    }
    return checked;
  }

  /** Encodes ids, each once. */
  public static List<byte[]> distinctIds(Collection<String> ids) {
    Set<String> seen = new HashSet<>();
    List<byte[]> distinct = each(ids, "ids", id -> seen.add(id) ? id(id, "id") : new byte[0]);
    distinct.removeIf(repeat -> repeat.length == 0);
    return distinct;
  }

  public static byte[] atMost(byte[] bytes, int limit, String name) {
    if (bytes.length > limit) {
      throw new IllegalArgumentException(
          name + " is " + bytes.length + " bytes, over the limit of " + limit + " bytes");
    }
    return bytes;
  }

  /** Encodes text, refusing what UTF-8 would silently turn into a question mark. */
  public static byte[] utf8(String text, String name) {
    for (int i = 0; i < notNull(text, name).length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (Character.isBmpCodePoint(text.codePointAt(i))) {
          throw new IllegalArgumentException(
              name + " has an unpaired surrogate at index " + i + ", which UTF-8 cannot hold");
        }
        i++;
      }
    }
    return text.getBytes(UTF_8);
  }

  public static long dueAt(Instant dueAt) {
    if (notNull(dueAt, "dueAt").isBefore(EARLIEST) || dueAt.isAfter(LATEST)) {
      throw new IllegalArgumentException(
          "dueAt must be within 2^53 ms of 1970 for a score to hold it exactly, but is " + dueAt);
    }
    return dueAt.toEpochMilli();
  }

  /** A delay in milliseconds. A negative one is a time in the past. */
  public static long delay(Duration delay) {
    if (notNull(delay, "delay").compareTo(LONGEST_DELAY) > 0
        || delay.compareTo(LONGEST_DELAY.negated()) < 0) {
      throw new IllegalArgumentException(
          "delay must be within 2^52 ms of zero for a score to hold it exactly, but is " + delay);
    }
    return delay.toMillis();
  }

  public static long offset(Duration offset) {
    return millis(offset, LONGEST_SETTING.negated(), "offset");
  }

  public static long notNegative(Duration value, String name) {
    return millis(value, Duration.ZERO, name);
  }

  public static long positive(Duration value, String name) {
    return millis(value, Duration.ofMillis(1), name);
  }

  private static long millis(Duration value, Duration least, String name) {
    if (notNull(value, name).compareTo(least) < 0 || value.compareTo(LONGEST_SETTING) > 0) {
      String from = least.isNegative() ? least.toDays() + " days" : least.toMillis() + " ms";
      throw new IllegalArgumentException(
          name + " must be from " + from + " to 36500 days, but is " + value);
    }
    return value.toMillis();
  }

  public static int range(int value, int least, int most, String name) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          name + " must be from " + least + " to " + most + ", but is " + value);
    }
    return value;
  }
}
