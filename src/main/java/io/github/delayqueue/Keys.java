package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.util.JedisClusterCRC16;

/** The names of one shard's keys. No other class builds a key name. */
final class Keys {
  private static final List<String> COMPANIONS =
      List.of("meta", "payloads", "marks", "flight", "leases", "dead", "letters");

  /** The sorted set and its companions, in the order in which prelude.lua names them. */
  private final List<byte[]> data = new ArrayList<>();

  private final String prefix;

  /** The keys of the queue or shard whose sorted set is {@code name}. */
  Keys(String name) {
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
    data.add(name.getBytes(UTF_8));
    COMPANIONS.forEach(companion -> data.add((prefix + companion).getBytes(UTF_8)));
  }

  /** A shard lies in the middle of its equal share of the slots, well clear of a node's border. */
  static Keys ofShard(String name, int shard, int shards) {
    return new Keys(Slots.move(name, (2 * shard + 1) * Slots.COUNT / (2 * shards)) + ':' + shard);
  }

  /** The key, in the slot of the lock's, that says who holds it. */
  static String holderOf(String lock) {
    String holder = lock + ":holder";
    return hasTag(lock)
        ? holder
        : Slots.move(holder, JedisClusterCRC16.getSlot(lock.getBytes(UTF_8)));
  }

  private static boolean hasTag(String key) {
    int open = key.indexOf('{');
    return open >= 0 && key.indexOf('}', open) > open + 1;
  }

  List<byte[]> first(int count) {
    return data.subList(0, count);
  }

  boolean isData(String key) {
    return data.stream().anyMatch(own -> new String(own, UTF_8).equals(key));
  }

  String lock() {
    return prefix + "lock";
  }

  String channel() {
    return prefix + "hints";
  }

  byte[] receipt(String owner) {
    return (prefix + "receipt:" + owner).getBytes(UTF_8);
  }
}
