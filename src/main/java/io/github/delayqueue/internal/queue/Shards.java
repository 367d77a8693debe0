package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32;

/** A queue's shards, one unless set, and the shard in which each id lives. */
public final class Shards {
  private final List<ZSetStore> stores;

  public Shards(List<ZSetStore> stores) {
    this.stores = List.copyOf(stores);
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

  public int shardOf(byte[] id) {
    return shardOf(id, count());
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
