package io.github.delayqueue.internal.jedis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;
import java.util.List;
import redis.clients.jedis.util.JedisClusterCRC16;

/** What a client's key prefix does to the Cluster slots that the library chose for its keys. */
record KeyPrefix(Client client) {

  /** Whether the call's keys share a slot without the prefix, and do not with it. */
  boolean separates(ScriptCall call) {
    return shareASlot(call.keys())
        && !shareASlot(call.keys().stream().map(client::actualKey).toList());
  }

  /** Whether the prefix has a hash tag, which wins over any later one. */
  boolean fixesTheSlot() {
    return shareASlot(
        List.of(client.actualKey("{a}".getBytes(UTF_8)), client.actualKey("{b}".getBytes(UTF_8))));
  }

  String quoted() {
    return Log.quote(new String(client.actualKey(new byte[0]), UTF_8));
  }

  private static boolean shareASlot(List<byte[]> keys) {
    return keys.stream().map(JedisClusterCRC16::getSlot).distinct().count() == 1;
  }
}
