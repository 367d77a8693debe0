package io.github.delayqueue.support;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import redis.clients.jedis.Jedis;

/** One line of CLUSTER NODES: what one node believes about another, or about itself. */
record ClusterEntry(
    String id, int port, List<String> flags, String primaryId, long epoch, BitSet slots) {
  static List<ClusterEntry> viewOf(RedisProcess node) {
    return node.ask(Jedis::clusterNodes).lines().map(ClusterEntry::parse).toList();
  }

  static ClusterEntry selfOf(RedisProcess node) {
    return viewOf(node).stream()
        .filter(entry -> entry.flags.contains("myself"))
        .findFirst()
        .orElseThrow();
  }

  private static ClusterEntry parse(String line) {
    List<String> fields = List.of(line.split(" ", -1));
    BitSet slots = new BitSet();
    for (String range : fields.subList(8, fields.size())) {
      // Brackets mark a migration, which changes no owner until it ends.
      if (!range.startsWith("[")) {
        String[] ends = range.split("-", 2);
        slots.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
      }
    }
    int port = Integer.parseInt(fields.get(1).replaceFirst(".*:(\\d+)@.*", "$1"));
    return new ClusterEntry(
        fields.get(0),
        port,
        List.of(fields.get(2).split(",", -1)),
        fields.get(3),
        Long.parseLong(fields.get(6)),
        slots);
  }

  boolean isSuspect() {
    return !Collections.disjoint(flags, List.of("fail", "fail?", "handshake", "noaddr"));
  }

  /** Returns the part on which all nodes of a settled cluster agree. */
  List<Object> role() {
    return List.of(id, primaryId, slots);
  }
}
