package io.github.delayqueue.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueue;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Scanner;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

/** One of the processes that write the page views to the database. */
public final class ViewWorker {
  private ViewWorker() {}

  /**
   * Takes the queue's name, the database's URL and its own name, and the server's URL from its
   * input.
   */
  public static void main(String[] args) throws IOException, SQLException {
    String log = args[0] + ":log";
    try (UnifiedJedis redis =
            RedisClient.create(URI.create(new Scanner(System.in, UTF_8).nextLine()));
        Connection db = ViewTable.connect(args[1]);
        DelayQueue views =
            DelayQueue.builder(redis, args[0])
                .counters()
                .linger(Duration.ofMillis(100))
                .leaseTime(Duration.ofSeconds(2))
                .build()) {
      ViewTable table = new ViewTable(db);
      views
          .worker(
              batch -> {
                int written = table.add(batch);
                // The rest is for the demo: the worker that commits the third statement waits to be
                // killed.
                redis.hincrBy(log, "repeats", batch.size() - written);
                if (redis.hincrBy(log, "statements", 1) == 3) {
                  redis.hset(log, "stalled", args[2]);
                  Thread.sleep(Long.MAX_VALUE);
                }
              })
          .start();
      System.out.println("ready");
      System.in.transferTo(OutputStream.nullOutputStream()); // Runs until its input ends.
    }
  }
}
