package it.mixed;

import it.support.Expect;
import it.support.LocalRedis;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

/**
 * Runs each released jar beside the new one. The arguments are the new jar's path, and then the
 * version and the path of each release. Each scenario runs four times for a release: with either
 * jar first, and with and without shards.
 */
public final class MixedCheck {
  private static final List<Integer> SHARD_COUNTS = List.of(1, 4);

  private MixedCheck() {}

  public static void main(String[] args) throws Exception {
    Expect.equal(
        false,
        ClassLoader.getSystemResource("io/github/delayqueue/DelayQueue.class") != null,
        "a library on the class path, which both sides would share");
    Expect.equal(true, args.length >= 3, "at least one release among the arguments");
    try (LocalRedis server = LocalRedis.start()) {
      for (int i = 1; i < args.length; i += 2) {
        runAll(server.uri(), args[i], Path.of(args[i + 1]), Path.of(args[0]));
      }
    }
  }

  private static void runAll(URI server, String release, Path releasedJar, Path newJar)
      throws Exception {
    Jar released = Jar.load(Jar.Kind.RELEASED, releasedJar, release);
    Jar current = Jar.load(Jar.Kind.NEW, newJar, release);
    System.out.println("Loaded " + released + "\nLoaded " + current);
    for (String scenario : current.scenarios().keySet()) {
      for (int shards : SHARD_COUNTS) {
        run(scenario, server, shards, released, current);
        run(scenario, server, shards, current, released);
      }
      System.out.println("Passed with " + release + ": " + scenario);
    }
  }

  private static void run(String scenario, URI server, int shards, Jar first, Jar second)
      throws InterruptedException {
    try (Jedis admin = new Jedis(server)) {
      admin.flushAll();
      admin.scriptFlush();
    }
    Exchanger<Object> meeting = new Exchanger<>();
    ExecutorService threads = Executors.newFixedThreadPool(2);
    CompletionService<Jar> sides = new ExecutorCompletionService<>(threads);
    for (Jar jar : List.of(first, second)) {
      sides.submit(
          () -> {
            try (RedisClient redis = RedisClient.create(server)) {
              Stage stage = new Stage(redis, shards, jar.kind(), first.kind(), meeting);
              jar.scenarios().get(scenario).run(stage);
            }
            return jar;
          });
    }
    try {
      sides.take().get();
      sides.take().get();
    } catch (ExecutionException e) {
      throw new AssertionError(
          "Failed: %s (%s jar first, shards: %d)".formatted(scenario, first.kind(), shards),
          e.getCause());
    } finally {
      // After a failure the other side still waits for its turn.
      threads.shutdownNow();
    }
  }
}
