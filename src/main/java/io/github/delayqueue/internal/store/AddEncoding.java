package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.RepeatRule;
import io.github.delayqueue.internal.base.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns additions whose time is set into the arguments of add.lua or add_plain.lua. */
final class AddEncoding {
  private static final int HAS_TIME = 1;
  private static final int HAS_PAYLOAD = 2;
  private static final int HAS_VERSION = 4;
  private static final int IS_REPEATED = 8;
  private static final int VERSION_DIGITS = 19;

  /**
   * Packing saves time for each value, but copies every byte again on both sides. Few larger values
   * fit in a write, so it stays under the 3,999 arguments that one hosted service allows.
   */
  private static final int MAX_MEAN_PACKED_BYTES = 1024;

  private AddEncoding() {}

  static Script scriptFor(List<Addition> adds, Settings settings) {
    if (settings.replicas > 0 || settings.kind() == QueueKind.GROUPED) {
      return Script.ADD;
    }
    DueTime first = timeOf(adds.get(0));
    for (Addition add : adds) {
      if (!add.isBare() || add.version() != Addition.NO_VERSION || !first.equals(add.time())) {
        return Script.ADD;
      }
    }
    return settings.onRepeat.movesDueTime() ? Script.ADD : Script.ADD_PLAIN;
  }

  /** A repeat of one id writes nothing, so it need not check a stamp that the caller has seen. */
  static void plain(List<Addition> adds, ResultDetail wanted, boolean hasSeenStamp, Args args) {
    args.add(timeOf(adds.get(0)));
    if (adds.size() == 1 && hasSeenStamp) {
      args.add("lone").add(adds.get(0).id());
    } else {
      args.add(wanted == ResultDetail.EACH && adds.size() > 1 ? "each" : "");
      args.addPacked(new Args().addEach(adds, Addition::id));
    }
  }

  static void general(List<Addition> adds, Settings settings, Args args) {
    RepeatRule repeat = settings.onRepeat;
    byte[] shape = new byte[adds.size()];
    args.add(repeat.name())
        .add(repeat.longestWaitMillis() == 0 ? "" : Long.toString(repeat.longestWaitMillis()))
        .add(settings.rememberMillis > 0)
        .add(settings.replicas > 0)
        .add(shape);
    Args values = new Args().addEach(adds, Addition::id);
    for (int i = 0; i < shape.length; i++) {
      Addition add = adds.get(i);
      int flags = 0;
      if (i == 0 || !timeOf(add).equals(adds.get(i - 1).time())) {
        flags += HAS_TIME;
        values.add(timeOf(add));
      }
      byte[] payload =
          settings.counters && !add.isBare()
              ? new CounterValue(0, add.increments(), add.payload()).format()
              : add.payload();
      if (payload != null) {
        flags += HAS_PAYLOAD;
        values.add(payload);
      }
      if (add.version() != Addition.NO_VERSION) {
        flags += HAS_VERSION;
        values.add(pendingInfoOf(add.version()));
      }
      shape[i] = (byte) flags;
    }
    if (values.bytes() <= (long) MAX_MEAN_PACKED_BYTES * values.list.size()) {
      args.addPacked(values);
    } else {
      args.add("").addAll(values.list);
    }
    if (adds.size() > 1 && adds.stream().anyMatch(add -> add.version() != Addition.NO_VERSION)) {
      flagRepeatedIds(adds, shape);
    }
  }

  /** The script has a short way for a newer report, which is safe only for an id named once. */
  private static void flagRepeatedIds(List<Addition> adds, byte[] shape) {
    Map<IdKey, Integer> firstPlaces = new HashMap<>(2 * shape.length);
    for (int i = 0; i < shape.length; i++) {
      Integer first = firstPlaces.putIfAbsent(new IdKey(adds.get(i).id()), i);
      if (first != null) {
        shape[first] |= IS_REPEATED;
        shape[i] |= IS_REPEATED;
      }
    }
  }

  /** The value of pending_info.lua with only this version, which the script stores as it is. */
  private static byte[] pendingInfoOf(long version) {
    byte[] info = new byte[VERSION_DIGITS + 2];
    info[0] = ',';
    info[VERSION_DIGITS + 1] = ',';
    long rest = version;
    for (int i = VERSION_DIGITS; i > 0; i--, rest /= 10) {
      info[i] = (byte) ('0' + rest % 10);
    }
    return info;
  }

  private static DueTime timeOf(Addition add) {
    return Objects.requireNonNull(add.time());
  }
}
