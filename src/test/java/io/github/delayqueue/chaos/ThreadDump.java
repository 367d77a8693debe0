package io.github.delayqueue.chaos;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;
import redis.clients.jedis.Connection;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.Pool;

/** What this process is waiting for: the state of its pools, and the stack of each thread. */
final class ThreadDump {
  private ThreadDump() {}

  static Path save(Path directory, String name, UnifiedJedis redis)
      throws IOException, JMException {
    Map<String, ? extends Pool<Connection>> pools =
        redis instanceof RedisClusterClient cluster
            ? cluster.getClusterNodes()
            : Map.of("the server", ((RedisClient) redis).getPool());
    StringBuilder text = new StringBuilder();
    pools.forEach(
        (node, pool) ->
            text.append(
                "Pool of %s: %d active, %d idle, %d waiters%n"
                    .formatted(
                        node, pool.getNumActive(), pool.getNumIdle(), pool.getNumWaiters())));
    text.append(
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()}));
    return Files.writeString(Files.createTempFile(directory, name + "-", ".threads"), text);
  }
}
