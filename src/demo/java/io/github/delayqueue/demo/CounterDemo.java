package io.github.delayqueue.demo;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.support.ChildJvm;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.awaitility.Awaitility;
import org.h2.tools.Server;
import redis.clients.jedis.UnifiedJedis;

/**
 * Two processes count page views, and two write them to a database. One of those is killed between
 * its commit and its ack.
 */
final class CounterDemo {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final UnifiedJedis redis;
  private final URI server;
  private final String name;
  private final List<ChildJvm> processes = new ArrayList<>();

  private CounterDemo(UnifiedJedis redis, URI server, String name) {
    this.redis = redis;
    this.server = server;
    this.name = name;
  }

  static void run(UnifiedJedis redis, URI server, String name) throws Exception {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    Server database = Server.createTcpServer("-tcpPort", "0").start();
    CounterDemo demo = new CounterDemo(redis, server, name);
    try (Connection db = ViewTable.connect("jdbc:h2:mem:" + name)) {
      ViewTable table = new ViewTable(db);
      table.create();
      demo.report(
          demo.count("jdbc:h2:tcp://127.0.0.1:" + database.getPort() + "/mem:" + name), table);
    } finally {
      demo.processes.forEach(ChildJvm::close);
      database.stop();
    }
  }

  /** Returns the views that the producers have added, by page. */
  private Map<String, Long> count(String databaseUrl) throws InterruptedException {
    Map<String, ChildJvm> workers = new TreeMap<>();
    for (String worker : List.of("A", "B")) {
      workers.put(worker, start(ViewWorker.class, name, databaseUrl, worker));
    }
    for (ChildJvm worker : workers.values()) {
      worker.awaitLine("ready", LIMIT);
    }
    List<ChildJvm> producers =
        List.of(start(ViewProducer.class, name), start(ViewProducer.class, name));

    Awaitility.await().atMost(LIMIT).until(() -> redis.hexists(name + ":log", "stalled"));
    String stalled = redis.hget(name + ":log", "stalled");
    Objects.requireNonNull(workers.get(stalled)).kill();
    System.out.printf("Killed worker %s between its commit and its ack.%n", stalled);

    Map<String, Long> added = new TreeMap<>();
    for (ChildJvm producer : producers) {
      if (producer.awaitExit(LIMIT) != 0) {
        throw new IllegalStateException("A producer failed: " + producer.errors());
      }
      for (String line : producer.lines()) {
        String[] pageAndViews = line.split(" ", -1);
        added.merge(pageAndViews[0], Long.parseLong(pageAndViews[1]), Long::sum);
      }
    }
    try (DelayQueue views = DelayQueue.builder(redis, name).counters().build()) {
      Awaitility.await().atMost(LIMIT).until(() -> isEmpty(views.stats()));
    }
    return added;
  }

  private void report(Map<String, Long> added, ViewTable table) throws SQLException {
    Map<String, Long> stored = table.totals();
    System.out.printf(
        "%,d increments became %s statements. The sequence stopped %s rows that came again.%n",
        added.values().stream().mapToLong(Long::longValue).sum(),
        redis.hget(name + ":log", "statements"),
        redis.hget(name + ":log", "repeats"));
    System.out.printf("%-10s %10s %12s%n", "Page", "Added", "In database");
    added.forEach(
        (page, views) ->
            System.out.printf("%-10s %,10d %,12d%n", page, views, stored.getOrDefault(page, 0L)));
    if (!stored.equals(added)) {
      throw new IllegalStateException("The totals are not exact");
    }
    System.out.println("Every total is exact.");
  }

  private static boolean isEmpty(QueueStats stats) {
    return stats.pending() + stats.inFlight() == 0;
  }

  /** The server's URL may hold a password, so it is not an argument. */
  private ChildJvm start(Class<?> main, String... args) {
    ChildJvm process = ChildJvm.start(main, args);
    processes.add(process);
    process.send(server.toString());
    return process;
  }
}
