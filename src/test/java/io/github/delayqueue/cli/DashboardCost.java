package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.RedisProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.resps.Slowlog;

/** Measures the figures of docs/dashboard.md. It is a program, because no test asserts speed. */
public final class DashboardCost {
  private static final int IDS = 1_000_000;
  private static final int LETTERS = 100_000;
  private static final int QUEUES = 2000;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final RedisProcess server;
  private final Jedis admin;
  private final URI dashboard;

  private DashboardCost(RedisProcess server, Jedis admin, URI dashboard) {
    this.server = server;
    this.admin = admin;
    this.dashboard = dashboard;
  }

  public static void main(String[] args) throws Exception {
    try (RedisProcess server =
            RedisProcess.start("--slowlog-log-slower-than", "1000", "--slowlog-max-len", "100000");
        UnifiedJedis redis = server.client();
        Jedis admin = server.admin()) {
      fill(DelayQueue.builder(redis, "ordinary"));
      fill(DelayQueue.builder(redis, "grouped").groupBy(':'));
      for (int i = 2; i < QUEUES; i++) {
        try (DelayQueue small = DelayQueue.builder(redis, "small-" + i).build()) {
          small.add("a");
        }
      }
      String url = "redis://" + server.address();
      try (ChildJvm tool =
          ChildJvm.start(
              List.of("-Xmx64m"),
              Main.class,
              "--url",
              url,
              "dashboard",
              "--port",
              "0",
              "--allow-changes")) {
        String line = tool.awaitLine("The dashboard is at ", Duration.ofMinutes(1));
        new DashboardCost(server, admin, URI.create(line.substring(line.indexOf("http")))).run();
      }
    }
  }

  private static void fill(DelayQueue.Builder builder) throws InterruptedException {
    try (DelayQueue queue = builder.build()) {
      add(queue, 0, LETTERS, Duration.ZERO);
      queue
          .taskWorker(
              message -> {
                throw new PermanentFailureException(
                    new IOException("HTTP " + (500 + Math.floorMod(message.id().hashCode(), 20))));
              })
          .threads(32)
          .start();
      while (queue.stats().dead() < LETTERS) {
        Thread.sleep(100);
      }
      add(queue, LETTERS, LETTERS + IDS, Duration.ofDays(1));
    }
  }

  private static void add(DelayQueue queue, int from, int to, Duration delay) {
    for (int first = from; first < to; first += 10_000) {
      queue.addAll(
          IntStream.range(first, first + 10_000)
              .mapToObj(
                  i -> Item.of(i % 10_000 + ":" + i).withPayload("x".repeat(100)).after(delay))
              .toList());
    }
  }

  private void run() throws Exception {
    List<String> pages = new ArrayList<>(List.of("./", "./?after=small-5"));
    for (String queue : List.of("?queue=ordinary", "?queue=grouped")) {
      pages.addAll(
          List.of(
              "queue" + queue,
              "queue" + queue + "&range=day",
              "pending" + queue,
              "id" + queue + "&id=7:500007",
              "letters" + queue));
    }
    Thread.sleep(15_000); // What the dashboard has read at its start is out of date by then.
    for (String page : pages) {
      time(page, () -> page);
    }
    for (String page : List.of("./", "queue?queue=grouped", "letters?queue=ordinary")) {
      System.out.printf(
          "%s: commands in a minute: %,d for one tab, %,d for twenty%n",
          page, commandsFor(page, 1), commandsFor(page, 20));
    }
    for (String change : List.of("queue=ordinary&do=redrive", "queue=grouped&do=redrive")) {
      HttpRequest post =
          HttpRequest.newBuilder(dashboard.resolve("change?" + change))
              .header("Sec-Fetch-Site", "same-origin")
              .POST(HttpRequest.BodyPublishers.noBody())
              .build();
      time(
          change,
          () ->
              http.send(post, HttpResponse.BodyHandlers.discarding())
                  .headers()
                  .firstValue("Location")
                  .orElseThrow());
    }
  }

  /** Asks for a page as a browser would, until it is complete. */
  private void time(String label, Callable<String> link) throws Exception {
    admin.slowlogReset();
    long start = System.nanoTime();
    String page = link.call();
    long slowest = 0;
    while (true) {
      long asked = System.nanoTime();
      boolean isComplete = refreshMillisOf(page) > 500;
      slowest = Math.max(slowest, System.nanoTime() - asked);
      if (isComplete) {
        break;
      }
      Thread.sleep(500);
    }
    long whole = System.nanoTime() - start;
    List<Slowlog> slow =
        admin.slowlogGet(100_000).stream()
            .filter(command -> !command.getArgs().get(0).equals("SLOWLOG"))
            .sorted(Comparator.comparingLong(Slowlog::getExecutionTime))
            .toList();
    System.out.printf(
        "%-32s slowest answer %4.0f ms, complete in %5.0f ms; %d commands over 1 ms%s%n",
        label,
        slowest / 1e6,
        whole / 1e6,
        slow.size(),
        slow.isEmpty()
            ? ""
            : ", median "
                + describe(slow.get(slow.size() / 2))
                + ", longest "
                + describe(slow.get(slow.size() - 1)));
  }

  private static String describe(Slowlog command) {
    return "%.1f ms (%s)".formatted(command.getExecutionTime() / 1e3, command.getArgs().get(0));
  }

  /** The count includes the commands that scripts call. */
  private long commandsFor(String page, int tabs) throws Exception {
    long before = Long.parseLong(server.info("total_commands_processed"));
    long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    ExecutorService threads = Executors.newFixedThreadPool(tabs);
    List<Callable<Void>> all = new ArrayList<>();
    for (int tab = 0; tab < tabs; tab++) {
      long firstWait = 3000L * tab / tabs;
      all.add(
          () -> {
            Thread.sleep(firstWait);
            while (System.nanoTime() < end) {
              Thread.sleep(refreshMillisOf(page));
            }
            return null;
          });
    }
    for (Future<Void> tab : threads.invokeAll(all)) {
      tab.get();
    }
    threads.shutdown();
    return Long.parseLong(server.info("total_commands_processed")) - before;
  }

  private int refreshMillisOf(String page) throws IOException, InterruptedException {
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(dashboard.resolve(page)).build(),
            HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() >= 300 || answer.body().contains("notice bad")) {
      throw new IllegalStateException(page + " failed: " + answer.body());
    }
    return Integer.parseInt(answer.body().replaceFirst("(?s).*data-refresh=\"(\\d+).*", "$1"));
  }
}
