package io.github.delayqueue.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

/**
 * Stands for a web server. It counts 500,000 page views, and then prints how many each page had.
 */
public final class ViewProducer {
  private static final List<String> PAGES =
      List.of("/home", "/search", "/docs", "/pricing", "/blog", "/about");

  private ViewProducer() {}

  /** Takes the queue's name, and the server's URL from its input. */
  public static void main(String[] args) throws InterruptedException {
    Map<String, Long> added = new HashMap<>();
    // The adds of a page in one window share their futures, so there are few.
    Set<CompletableFuture<Boolean>> answers = new HashSet<>();
    Random random = new Random();
    try (UnifiedJedis redis =
            RedisClient.create(URI.create(new Scanner(System.in, UTF_8).nextLine()));
        DelayQueue views =
            DelayQueue.builder(redis, args[0])
                .counters()
                .delay(Duration.ofMillis(300))
                .mergeWindow(Duration.ofMillis(100))
                .build()) {
      for (int burst = 0; burst < 500; burst++) {
        for (int i = 0; i < 1000; i++) {
          String page = PAGES.get(random.nextInt(1 + random.nextInt(PAGES.size())));
          answers.add(views.addAsync(Item.of(page).increment("views", 1)));
          added.merge(page, 1L, Long::sum);
        }
        Thread.sleep(10);
      }
      answers.forEach(CompletableFuture::join);
    }
    added.forEach((page, count) -> System.out.println(page + " " + count));
  }
}
