package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.DueTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The arguments of a script. */
public final class Args {
  final List<byte[]> list = new ArrayList<>();

  public Args add(byte[] value) {
    list.add(value);
    return this;
  }

  public Args add(String value) {
    return add(value.getBytes(UTF_8));
  }

  public Args add(long value) {
    return add(Long.toString(value));
  }

  public Args add(boolean flag) {
    return add(flag ? "1" : "0");
  }

  /** As due_time.lua reads it. */
  Args add(DueTime time) {
    return add(
        switch (time.kind()) {
          case INSTANT -> Long.toString(time.millis());
          case DELAY -> "+" + time.millis();
          case QUEUE_DELAY -> "=" + time.millis();
        });
  }

  /** At one width, versions compare as text. Lua's numbers hold only 53 bits. */
  public static String versionText(long version) {
    String digits = Long.toString(version);
    return version == Addition.NO_VERSION ? "" : "0".repeat(19 - digits.length()) + digits;
  }

  public Args addAll(List<byte[]> values) {
    list.addAll(values);
    return this;
  }

  Args addIds(List<Entry> entries) {
    return addEach(entries, Entry::rawId);
  }

  <T> Args addEach(List<T> values, Function<T, byte[]> bytesOf) {
    values.forEach(value -> add(bytesOf.apply(value)));
    return this;
  }

  /** Adds many values as one argument, which a script unpacks faster than Redis reads them. */
  Args addPacked(Args values) {
    return add(MessagePack.pack(values.list));
  }

  long bytes() {
    long bytes = 0;
    for (byte[] value : list) {
      bytes += value.length;
    }
    return bytes;
  }
}
