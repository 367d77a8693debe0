package io.github.delayqueue;

import java.util.List;
import java.util.Objects;

/** Turns items whose time is settled into the arguments of add.lua or add_plain.lua. */
final class AddEncoding {
  private AddEncoding() {}

  static Script scriptFor(List<Item> items, Settings settings) {
    if (settings.replicas > 0) {
      return Script.ADD_FOR_REPLICAS;
    }
    When first = when(items.get(0));
    for (Item item : items) {
      if (item.payload != null || item.version != Item.NO_VERSION || !first.equals(item.when)) {
        return Script.ADD;
      }
    }
    return settings.onRepeat.movesDueTime() ? Script.ADD : Script.ADD_PLAIN;
  }

  static void plain(List<Item> items, boolean eachResult, Args args) {
    args.add(when(items.get(0)).asArgument()).add(eachResult && items.size() > 1 ? "each" : "");
    items.forEach(item -> args.add(item.id));
  }

  static void general(List<Item> items, RepeatPolicy repeat, Args args) {
    byte[] shape = new byte[items.size()];
    args.add(repeat.rule)
        .add(repeat.longestWaitMillis == 0 ? "" : Long.toString(repeat.longestWaitMillis))
        .add(shape);
    items.forEach(item -> args.add(item.id));
    for (int i = 0; i < shape.length; i++) {
      Item item = items.get(i);
      int flags = 0;
      if (i == 0 || !when(item).equals(items.get(i - 1).when)) {
        flags += 1;
        args.add(when(item).asArgument());
      }
      if (item.payload != null) {
        flags += 2;
        args.add(item.payload);
      }
      if (item.version != Item.NO_VERSION) {
        flags += 4;
        // At one width, versions compare as text. Lua's numbers hold only 53 bits.
        String digits = Long.toString(item.version);
        args.add("0".repeat(19 - digits.length()) + digits);
      }
      shape[i] = (byte) flags;
    }
  }

  private static When when(Item item) {
    return Objects.requireNonNull(item.when);
  }
}
