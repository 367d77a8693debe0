package io.github.delayqueue.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A queue's shards, one unless set, and the shard in which each id lives. */
public final class Shards {
  private final List<ZSetStore> stores;
  private final byte @Nullable [] separator;

  public Shards(List<ZSetStore> stores, Settings settings) {
    this.stores = List.copyOf(stores);
    separator = settings.groupSeparator == null ? null : settings.groupSeparator.getBytes(UTF_8);
  }

  /** Part of the stored format. */
  public static int shardOf(byte[] id, int count) {
    return count == 1 ? 0 : (int) (crc(id) % count);
  }

  public static long crc(byte[] id) {
    CRC32 crc = new CRC32();
    crc.update(id);
    return crc.getValue();
  }

  public int count() {
    return stores.size();
  }

  public ZSetStore get(int shard) {
    return stores.get(shard);
  }

  /** All ids of a group live in one shard. */
  public int shardOf(byte[] id) {
    return shardOf(groupOf(id), count());
  }

  /** The text before the first separator, or else the whole id. */
  public byte[] groupOf(byte[] id) {
    for (int at = 0; separator != null && at + separator.length <= id.length; at++) {
      if (Arrays.equals(id, at, at + separator.length, separator, 0, separator.length)) {
        return Arrays.copyOf(id, at);
      }
    }
    return id;
  }

  public ZSetStore storeOf(byte[] id) {
    return get(shardOf(id));
  }

  /** Each shard's own values, in order. */
  public <T> List<List<T>> split(List<T> values, Function<T, byte[]> idOf) {
    if (count() == 1) {
      return List.of(values);
    }
    List<List<T>> own = new ArrayList<>();
    stores.forEach(store -> own.add(new ArrayList<>()));
    values.forEach(value -> own.get(shardOf(idOf.apply(value))).add(value));
    return own;
  }
}
