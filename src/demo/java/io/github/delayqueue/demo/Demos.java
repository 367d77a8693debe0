package io.github.delayqueue.demo;

import io.github.delayqueue.support.TestRedis;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

/**
 * Runs a demo: {@code mvn -q -Pdemo} for the fleet, or with {@code -Ddemo=tasks} or {@code
 * -Ddemo=counters} another. Add {@code -Dredis.url=redis://host:port} to use a server of your own.
 * With {@code -Ddemo=dashboard} it serves the dashboard.
 */
public final class Demos {
  private Demos() {}

  public static void main(String[] args) throws Exception {
    String demo = System.getProperty("demo", "fleet");
    if (!List.of("fleet", "tasks", "counters", "dashboard").contains(demo)) {
      throw new IllegalArgumentException(
          "demo must be fleet, tasks, counters or dashboard, but is " + demo);
    }
    String url = System.getProperty("redis.url", "");
    if (demo.equals("dashboard")) {
      if (!url.isEmpty()) {
        throw new IllegalArgumentException("The demo of the dashboard takes no redis.url");
      }
      DashboardDemo.run();
      return;
    }
    try (TestRedis server = url.isEmpty() ? TestRedis.start() : null) {
      run(demo, server == null ? URI.create(url) : server.uri());
    }
  }

  private static void run(String demo, URI server) throws Exception {
    try (UnifiedJedis redis = RedisClient.create(server)) {
      // No other key holds this name, so the demo can delete all that do.
      String name = demo + "-demo-" + UUID.randomUUID();
      redis.ping();
      try {
        switch (demo) {
          case "tasks" -> TaskDemo.run(redis, server, name);
          case "counters" -> CounterDemo.run(redis, server, name);
          default -> FleetDemo.run(redis, name);
        }
      } finally {
        redis.scanIteration(1000, "*" + name + "*").collect(new ArrayList<>()).forEach(redis::del);
      }
    }
  }
}
