package io.github.delayqueue.demo;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.Worker;
import io.github.delayqueue.support.TestRedis;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

/**
 * Plays an hour in which each vehicle reports every second. Every report is an add, and the queue
 * turns five minutes of them into one database write. Run it with {@code mvn -q -Pdemo}, and add
 * {@code -Dredis.url=redis://host:port} to use a server of your own.
 */
public final class FleetDemo {
  private static final int VEHICLES = 200;
  private static final int SPEED_UP = 180;
  private static final int OUTAGE_FROM_MINUTE = 22;
  private static final int OUTAGE_TO_MINUTE = 28;

  private final Map<String, String> lastPositions = new HashMap<>();
  private long reports;

  private FleetDemo() {}

  public static void main(String[] args) throws Exception {
    String url = System.getProperty("redis.url", "");
    try (TestRedis server = url.isEmpty() ? TestRedis.start() : null;
        UnifiedJedis redis = RedisClient.create(server == null ? URI.create(url) : server.uri());
        PositionTable table = new PositionTable()) {
      // No other key holds this name, so the demo can delete all that do.
      String name = "fleet-demo-" + UUID.randomUUID();
      redis.ping();
      try {
        new FleetDemo().run(redis, name, table);
      } finally {
        redis.scanIteration(1000, "*" + name + "*").collect(new ArrayList<>()).forEach(redis::del);
      }
    }
  }

  private void run(UnifiedJedis redis, String name, PositionTable table) throws Exception {
    try (DelayQueue fleet =
        DelayQueue.builder(redis, name)
            .delay(scaled(Duration.ofMinutes(5)))
            .batchSize(50)
            .linger(scaled(Duration.ofSeconds(5)))
            .retry(
                RetryPolicy.exponential(
                    scaled(Duration.ofSeconds(10)), scaled(Duration.ofMinutes(1))))
            .build()) {
      Worker worker = fleet.worker(table::write).threads(4).start();
      playAnHour(fleet, table);
      worker.close();
      // A service leaves what is pending in Redis for its next start. The demo wants it now.
      if (!fleet.flush(table::write, Duration.ofSeconds(30))) {
        throw new IllegalStateException("The queue did not empty: " + fleet.stats());
      }
    }

    System.out.printf("%nReports:                 %,d%n", reports);
    System.out.printf(
        "Rows written:            %,d in %,d batches%n", table.rows(), table.batches());
    System.out.printf("Batches refused:         %,d%n", table.refusals());
    System.out.printf(
        "Writes per vehicle-hour: %.1f, for %,d reports%n",
        (double) table.rows() / VEHICLES, reports / VEHICLES);
    if (!table.read().equals(lastPositions)) {
      throw new IllegalStateException("The table does not hold every vehicle's last position");
    }
    System.out.printf("All %d rows hold their vehicle's last position.%n", lastPositions.size());
  }

  private void playAnHour(DelayQueue fleet, PositionTable table)
      throws InterruptedException, SQLException {
    long start = System.nanoTime();
    for (int minute = 1; minute <= 60; minute++) {
      List<CompletableFuture<Boolean>> adds = new ArrayList<>();
      for (int second = 60 * (minute - 1); second < 60 * minute; second++) {
        TimeUnit.NANOSECONDS.sleep(
            start + scaled(Duration.ofSeconds(second)).toNanos() - System.nanoTime());
        for (int vehicle = 0; vehicle < VEHICLES; vehicle++) {
          String id = "vehicle-" + vehicle;
          String position = (100 * vehicle + 9 * second) + "," + (7 * second);
          adds.add(fleet.addAsync(Item.of(id).withPayload(position)));
          lastPositions.put(id, position);
        }
      }
      adds.forEach(CompletableFuture::join);
      reports += adds.size();

      if (minute == OUTAGE_FROM_MINUTE || minute == OUTAGE_TO_MINUTE) {
        boolean up = minute == OUTAGE_TO_MINUTE;
        table.setAvailable(up);
        System.out.printf("minute %2d: the database is %s%n", minute, up ? "back" : "down");
      }
      if (minute % 5 == 0) {
        System.out.printf(
            "minute %2d: %,7d reports, %,5d rows written, %3d pending (%.1f s)%n",
            minute, reports, table.rows(), fleet.size(), (System.nanoTime() - start) / 1e9);
      }
    }
  }

  private static Duration scaled(Duration fleetTime) {
    return fleetTime.dividedBy(SPEED_UP);
  }
}
