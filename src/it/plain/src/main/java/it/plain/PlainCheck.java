package it.plain;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.RedisLock;
import io.github.delayqueue.Worker;
import it.support.Expect;
import it.support.LocalRedis;
import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.UnifiedJedis;

/** Uses the library beside nothing but Jedis, whose version is the argument. */
public final class PlainCheck {
  /** A client or a pool. */
  private interface Client {
    DelayQueue.Builder builder(String name);
  }

  private PlainCheck() {}

  public static void main(String[] args) throws Exception {
    String jar = UnifiedJedis.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    Expect.equal("jedis-" + args[0] + ".jar", jar.substring(jar.lastIndexOf('/') + 1), "Jedis");
    Expect.equal(
        PlainCheck.class.getModule().isNamed(),
        DelayQueue.class.getModule().isNamed(),
        "on the module path");
    if (args[0].startsWith("8.")) {
      expectEightJars();
    }

    try (LocalRedis server = LocalRedis.start();
        UnifiedJedis redis = pooledClient(server.uri());
        UnifiedJedis other = pooledClient(server.uri())) {
      checkEverything(
          server, name -> DelayQueue.builder(redis, name), name -> DelayQueue.builder(other, name));
    }
    try (LocalRedis server = LocalRedis.start();
        JedisPool pool = new JedisPool(server.uri());
        JedisPool other = new JedisPool(server.uri())) {
      checkEverything(
          server, name -> DelayQueue.builder(pool, name), name -> DelayQueue.builder(other, name));
      Expect.equal(true, RedisLock.of(pool, "own").acquire().release(), "a lock on a JedisPool");
    }
    boolean modular = DelayQueue.class.getModule().isNamed();
    System.out.println("Passed on Jedis " + args[0] + (modular ? ", on the module path" : ""));
  }

  /**
   * The library, slf4j-api, and Jedis with what it needs. No optional dependency may come along.
   */
  private static void expectEightJars() {
    String path = System.getProperty("jdk.module.path", System.getProperty("java.class.path"));
    long jars = Stream.of(path.split(File.pathSeparator)).filter(e -> e.endsWith(".jar")).count();
    Expect.equal(8L, jars, "the jars in " + path);
  }

  private static void checkEverything(LocalRedis server, Client redis, Client other)
      throws Exception {
    aWorkerHandlesTheNewestPayloads(redis);
    theLockHoldsBackAPoll(redis);
    aHintWakesAnotherClient(server, redis, other);
    anAddWaitsForItsReplicas(server, redis);
  }

  private static void aWorkerHandlesTheNewestPayloads(Client redis) throws Exception {
    try (DelayQueue queue = builder(redis, "work").build()) {
      Expect.equal(true, queue.add(Item.of("a").withPayload("old")), "a first add");
      Expect.equal(false, queue.add(Item.of("a").withPayload("new")), "a repeated add");
      Expect.equal(
          true, queue.addAsync(Item.of("b").withPayload("async")).get(30, SECONDS), "addAsync");

      Map<String, String> handled = new ConcurrentHashMap<>();
      Worker worker =
          queue.worker(batch -> batch.forEach(m -> handled.put(m.id(), m.text()))).start();
      Expect.eventually("both ids are handled", () -> handled.size() == 2);
      worker.close();
      Expect.equal(Map.of("a", "new", "b", "async"), handled, "the payloads");
      Expect.equal(0L, queue.size() + queue.sizeInFlight(), "ids left");
    }
  }

  private static void theLockHoldsBackAPoll(Client redis) throws Exception {
    try (DelayQueue queue = builder(redis, "locked").lockTimeout(Duration.ofMinutes(5)).build()) {
      queue.add("a");
      RedisLock.Handle held = queue.lock().acquire();
      Expect.equal(false, queue.lock().tryAcquire().isPresent(), "a second holder");
      Expect.equal(List.of(), queue.pollBatch().ids(), "a poll under the lock");
      Expect.equal(true, held.release(), "the release");
      Expect.equal(List.of("a"), queue.pollBatch().ids(), "a poll after the release");
    }
  }

  private static void aHintWakesAnotherClient(LocalRedis server, Client redis, Client other)
      throws Exception {
    try (Jedis admin = new Jedis(server.uri());
        DelayQueue producer = builder(redis, "hinted").build();
        DelayQueue consumer =
            builder(other, "hinted").maxPollInterval(Duration.ofDays(1)).build()) {
      FutureTask<Batch> taken = new FutureTask<>(consumer::takeBatch);
      new Thread(taken).start();
      Expect.eventually("a subscription", () -> !admin.pubsubChannels("*hinted*").isEmpty());
      // The consumer must be asleep, or its own look could find the id.
      Thread.sleep(1000);
      producer.add("a");
      Expect.equal(List.of("a"), taken.get(30, SECONDS).ids(), "the batch after a hint");
    }
  }

  private static void anAddWaitsForItsReplicas(LocalRedis server, Client redis) throws Exception {
    try (LocalRedis replica = server.startReplica();
        Jedis copy = new Jedis(replica.uri());
        DelayQueue one = builder(redis, "safe").replicaAcks(1, Duration.ofSeconds(30)).build();
        DelayQueue two = builder(redis, "safe").replicaAcks(2, Duration.ofMillis(100)).build()) {
      Expect.eventually("replication", () -> copy.info().contains("master_link_status:up"));
      one.add("a");
      Expect.equal(List.of("a"), copy.zrange("safe", 0, -1), "the replica's ids");
      try {
        two.add("b");
        throw new AssertionError("One replica passed for two");
      } catch (DelayQueueException e) {
        Expect.equal(true, String.valueOf(e.getMessage()).contains("of 2 replicas"), e.toString());
      }
    }
  }

  private static DelayQueue.Builder builder(Client redis, String name) {
    return redis.builder(name).delay(Duration.ZERO);
  }

  /** No pooled client's class is in every version of Jedis. */
  private static UnifiedJedis pooledClient(URI uri) throws ReflectiveOperationException {
    try {
      Class<?> type = Class.forName("redis.clients.jedis.RedisClient");
      return (UnifiedJedis) type.getMethod("create", URI.class).invoke(null, uri);
    } catch (ClassNotFoundException e) {
      Class<?> type = Class.forName("redis.clients.jedis.JedisPooled");
      return (UnifiedJedis) type.getConstructor(URI.class).newInstance(uri);
    }
  }
}
