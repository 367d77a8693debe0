package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.jedis.ClusterSlots;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The names of one shard's keys. No other class builds a key name. */
public final class Keys {
  private final Map<Key, byte[]> encoded = new EnumMap<>(Key.class);
  private final String prefix;

  /** The keys of the queue or shard whose sorted set is {@code name}. */
  public Keys(String name) {
    if (hasTag(name)) {
      prefix = name + ':';
    } else if (name.indexOf('}') < 0) {
      prefix = '{' + name + "}:";
    } else {
      throw new IllegalArgumentException(
          "name must hold either a hash tag such as {x} or no '}', so that its keys can share a"
              + " Cluster slot, but is "
              + Log.quote(name));
    }
    for (Key key : Key.values()) {
      if (key.holdsQueueData()) {
        String text = key == Key.PENDING ? name : prefix + key.suffix();
        encoded.put(key, text.getBytes(UTF_8));
      }
    }
  }

  /** A shard lies in the middle of its equal share of the slots, well clear of a node's border. */
  public static Keys ofShard(String name, int shard, int shards) {
    int slot = (2 * shard + 1) * ClusterSlots.COUNT / (2 * shards);
    return new Keys(shards == 1 ? name : SlotTags.move(name, slot) + ':' + shard);
  }

  /** The key, in the slot of the lock's, that says who holds it. */
  static String holderOf(String lock) {
    String holder = lock + ":holder";
    return hasTag(lock) ? holder : SlotTags.move(holder, ClusterSlots.of(lock));
  }

  /** The receipt, in the slot of the lock's key, of one caller that wants it. */
  static byte[] receiptOf(String lock, String caller) {
    return (holderOf(lock) + ':' + caller).getBytes(UTF_8);
  }

  private static boolean hasTag(String key) {
    int open = key.indexOf('{');
    return open >= 0 && key.indexOf('}', open) > open + 1;
  }

  byte[] bytes(Key key) {
    return Objects.requireNonNull(encoded.get(key));
  }

  public String name(Key key) {
    return new String(bytes(key), UTF_8);
  }

  public boolean holdsQueueData(String key) {
    return encoded.keySet().stream().map(this::name).anyMatch(key::equals);
  }

  public String lock() {
    return prefix + "lock";
  }

  /** Every key but the receipts. */
  List<byte[]> all() {
    List<byte[]> all = new ArrayList<>(encoded.values());
    all.add(lock().getBytes(UTF_8));
    all.add(holderOf(lock()).getBytes(UTF_8));
    return all;
  }

  public String channel() {
    return prefix + "hints";
  }

  /** It lies among the receipts, since it is as private and as short-lived. */
  byte[] turn(String sequence) {
    return receipt("turn:" + sequence);
  }

  byte[] receipt(String owner) {
    return (prefix + "receipt:" + owner).getBytes(UTF_8);
  }
}
