package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** The arguments of a script. */
final class Args {
  final List<byte[]> list = new ArrayList<>();

  Args add(byte[] value) {
    list.add(value);
    return this;
  }

  Args add(String value) {
    return add(value.getBytes(UTF_8));
  }

  Args add(long value) {
    return add(Long.toString(value));
  }

  Args addAll(List<byte[]> values) {
    list.addAll(values);
    return this;
  }
}
