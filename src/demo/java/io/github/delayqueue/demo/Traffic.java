package io.github.delayqueue.demo;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.RetryPolicy;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import redis.clients.jedis.UnifiedJedis;

/** The queues of the dashboard's demo: their settings, what is added to them, and what fails. */
enum Traffic {
  FLEET("fleet", false) {
    @Override
    DelayQueue.Builder configure(DelayQueue.Builder queue) {
      return queue.delay(Duration.ofSeconds(30)).shards(2);
    }

    @Override
    List<Item> itemsAt(long second) {
      return IntStream.range(0, wave(second, 100, 47))
          .filter(vehicle -> (vehicle + second) % 2 == 0)
          .mapToObj(
              vehicle ->
                  Item.of("vehicle-" + vehicle)
                      .withVersion(second)
                      .withPayload("{\"x\":" + pick(9000) + ",\"y\":" + pick(9000) + "}"))
          .toList();
    }
  },

  PAGE_VIEWS("page-views", false) {
    @Override
    DelayQueue.Builder configure(DelayQueue.Builder queue) {
      return queue.counters().delay(Duration.ofSeconds(30));
    }

    @Override
    List<Item> itemsAt(long second) {
      return IntStream.range(0, wave(second, 8, 83))
          .mapToObj(view -> Item.of("/articles/" + pick(1 + pick(60))).increment("views", 1))
          .toList();
    }
  },

  REMINDERS("reminders", true) {
    @Override
    DelayQueue.Builder configure(DelayQueue.Builder queue) {
      return queue;
    }

    @Override
    List<Item> itemsAt(long second) {
      Duration delay = Duration.ofSeconds(10 + pick(1 << (5 + pick(16))));
      return pick(4) > 0 ? List.of() : List.of(Item.of("order-" + second % 1_000_000).after(delay));
    }
  },

  WEBHOOKS("webhooks", true) {
    @Override
    DelayQueue.Builder configure(DelayQueue.Builder queue) {
      return queue
          .groupBy(':')
          .maxInFlightPerGroup(3)
          .delay(Duration.ZERO)
          .retry(RetryPolicy.fixed(Duration.ofSeconds(20)).withMaxAttempts(3));
    }

    @Override
    List<Item> itemsAt(long second) {
      return IntStream.range(0, pick(wave(second, 4, 37)))
          .mapToObj(
              event ->
                  Item.of(
                          SHOPS.get(pick(1 + pick(SHOPS.size())))
                              + ":event-"
                              + second % 100_000
                              + event)
                      .withPayload(
                          "{\"type\":\"order.paid\",\"order\":{\"number\":"
                              + pick(100_000)
                              + ",\"items\":[\"tea\",\"cup\"]}}"))
          .toList();
    }

    @Override
    void handle(Message message) throws IOException {
      if (message.id().startsWith("toy-store:")) {
        throw new IOException("HTTP 410 Gone from https://toy-store.example/hooks");
      } else if (message.id().startsWith("bike-shop:") && pick(3) > 0) {
        throw pick(2) == 0
            ? new SocketTimeoutException("No answer within 10 s")
            : new IOException("HTTP 503 from https://bike-shop.example/hooks");
      }
    }
  };

  private static final List<String> SHOPS =
      List.of("book-shop", "bakery", "florist", "tea-house", "bike-shop", "toy-store");

  private final String queueName;
  final boolean hasTasks;

  Traffic(String queueName, boolean hasTasks) {
    this.queueName = queueName;
    this.hasTasks = hasTasks;
  }

  DelayQueue.Builder builder(UnifiedJedis redis) {
    return configure(DelayQueue.builder(redis, queueName));
  }

  abstract DelayQueue.Builder configure(DelayQueue.Builder queue);

  /** The adds of one second since the epoch. */
  abstract List<Item> itemsAt(long second);

  void handle(Message message) throws IOException {}

  private static int pick(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  /** Rises and falls around the mean, once in so many minutes. */
  private static int wave(long second, int mean, int minutes) {
    return (int) Math.round(mean * (1 + 0.4 * Math.sin(2 * Math.PI * second / (60.0 * minutes))));
  }
}
