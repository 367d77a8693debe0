package io.github.delayqueue.demo;

import static java.time.temporal.ChronoUnit.MINUTES;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.cli.Main;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.TestRedis;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import redis.clients.jedis.UnifiedJedis;

/**
 * Keeps four queues busy, and serves the dashboard for them. It runs until it is stopped, or for
 * {@code -Ddemo.seconds}. Its queues have plain names, so it always starts a server of its own.
 */
final class DashboardDemo {
  private DashboardDemo() {}

  static void run() throws Exception {
    try (TestRedis server = TestRedis.start();
        UnifiedJedis redis = server.client()) {
      System.out.println("Playing the last hour, so that the charts have something to show.");
      for (Traffic traffic : Traffic.values()) {
        playTheLastHour(traffic, redis);
      }
      Map<Traffic, DelayQueue> queues = new EnumMap<>(Traffic.class);
      try (ChildJvm tool =
          ChildJvm.start(
              Main.class,
              "--url",
              server.uri().toString(),
              "dashboard",
              "--port",
              "0",
              "--allow-changes")) {
        for (Traffic traffic : Traffic.values()) {
          queues.put(traffic, startWorkers(traffic, redis));
        }
        String line = tool.awaitLine("The dashboard is at ", Duration.ofMinutes(1));
        System.out.println(line + "\nPress Ctrl+C to stop it.");
        for (long left = Long.getLong("demo.seconds", Long.MAX_VALUE); left > 0; left--) {
          long second = Instant.now().getEpochSecond();
          queues.forEach((traffic, queue) -> queue.addAll(traffic.itemsAt(second)));
          Thread.sleep(1000);
        }
        check(URI.create(line.substring(line.indexOf("http"))));
      } finally {
        queues.values().forEach(DelayQueue::close);
      }
    }
  }

  /** Each minute runs on a clock that is set back, and its counts are reported for that time. */
  private static void playTheLastHour(Traffic traffic, UnifiedJedis redis)
      throws InterruptedException {
    AtomicLong clock =
        new AtomicLong(Instant.now().truncatedTo(MINUTES).minus(60, MINUTES).getEpochSecond());
    for (int minute = 0; minute < 60; minute++) {
      long start = clock.get();
      try (DelayQueue queue =
          traffic
              .builder(redis)
              .keepHistory(false)
              .clock(() -> Instant.ofEpochSecond(clock.get()))
              .build()) {
        PastMinute counts = new PastMinute();
        queue.addListener(counts);
        for (long from : new long[] {start, start + 30}) {
          clock.set(from);
          handleWhatIsDue(traffic, queue);
          queue.addAll(
              LongStream.range(from, from + 30)
                  .boxed()
                  .flatMap(second -> traffic.itemsAt(second).stream())
                  .toList());
        }
        counts.report(Instant.ofEpochSecond(start), redis, queue.name());
      }
      clock.set(start + 60);
    }
  }

  private static void handleWhatIsDue(Traffic traffic, DelayQueue queue)
      throws InterruptedException {
    for (Optional<Lease> next = queue.claim(Duration.ZERO);
        next.isPresent();
        next = queue.claim(Duration.ZERO)) {
      try {
        for (Message message : next.get().batch().messages()) {
          traffic.handle(message);
        }
        next.get().ack();
      } catch (IOException e) {
        next.get().retry(e);
      }
    }
  }

  private static DelayQueue startWorkers(Traffic traffic, UnifiedJedis redis) {
    DelayQueue queue = traffic.builder(redis).build();
    if (traffic.hasTasks) {
      for (int threads : new int[] {4, 8}) {
        queue
            .taskWorker(
                message -> {
                  Thread.sleep(1500);
                  traffic.handle(message);
                })
            .threads(threads)
            .start();
      }
    } else {
      queue.worker(batch -> Thread.sleep(200)).threads(2).start();
    }
    return queue;
  }

  private static void check(URI dashboard) {
    HttpClient client = HttpClient.newHttpClient();
    Map.of("./", "fleet", "queue?queue=webhooks", "Workers", "letters?queue=webhooks", "HTTP 410")
        .forEach(
            (page, text) -> {
              HttpRequest request = HttpRequest.newBuilder(dashboard.resolve(page)).build();
              Awaitility.await(page + " shows " + text)
                  .atMost(Duration.ofSeconds(30))
                  .until(
                      () ->
                          client
                              .send(request, HttpResponse.BodyHandlers.ofString())
                              .body()
                              .contains(text));
            });
    System.out.println("The dashboard shows the queues and their dead letters.");
  }
}
