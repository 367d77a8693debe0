package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Lua table in a reply. A key is a field's name, or in a list a position from 0. */
public final class Table {
  private final @Nullable Object table;

  /** An absent table is an empty one. */
  Table(@Nullable Object table) {
    this.table = table;
  }

  /** The length of a list. */
  public int size() {
    return table instanceof Object[] list ? list.length : 0;
  }

  /** Whether the value is there and is not false, as Lua would ask. */
  public boolean has(Object key) {
    return get(key) != null;
  }

  public long number(Object key) {
    return (Long) Objects.requireNonNull(get(key));
  }

  public byte[] bytes(Object key) {
    return Objects.requireNonNull(bytesOrNull(key));
  }

  public byte @Nullable [] bytesOrNull(Object key) {
    return (byte[]) get(key);
  }

  public String text(Object key) {
    return new String(bytes(key), UTF_8);
  }

  /** A script may have packed the table already. */
  public Table table(Object key) {
    Object value = get(key);
    return new Table(value instanceof byte[] packed ? new MessagePack(packed).next() : value);
  }

  /** Reads each table of a list. */
  public <T> List<T> map(Function<Table, T> read) {
    return IntStream.range(0, size()).mapToObj(this::table).map(read).toList();
  }

  /** A version, which is absent or empty if the id has none. */
  public long version(Object key) {
    byte[] digits = bytesOrNull(key);
    return digits == null || digits.length == 0 ? Addition.NO_VERSION : Long.parseLong(text(key));
  }

  /** A score in whole milliseconds. A bare ZADD may have written a fraction or an infinity. */
  public long score(Object key) {
    byte[] text = bytes(key);
    long whole = 0;
    for (byte digit : text) {
      if (digit < '0' || digit > '9') {
        return (long) exactScore(key);
      }
      whole = whole * 10 + digit - '0';
    }
    return text.length > 18 ? Long.MAX_VALUE : whole;
  }

  public double exactScore(Object key) {
    return Double.parseDouble(text(key).replace("inf", "Infinity"));
  }

  private @Nullable Object get(Object key) {
    if (key instanceof Integer position) {
      return table instanceof Object[] list && position < list.length ? list[position] : null;
    }
    return table instanceof Map<?, ?> fields ? fields.get(key) : null;
  }
}
