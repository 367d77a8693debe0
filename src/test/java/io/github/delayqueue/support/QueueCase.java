package io.github.delayqueue.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import redis.clients.jedis.UnifiedJedis;

/** What most tests need: a queue name of their own, a clock to step, and a tidy end. */
public abstract class QueueCase {
  public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  protected static final Duration NOW = Duration.ZERO;
  protected static final Duration MS = Duration.ofMillis(1);
  protected static final Duration SECOND = Duration.ofSeconds(1);
  protected static final Duration MINUTE = Duration.ofMinutes(1);
  protected static final Duration HOUR = Duration.ofHours(1);

  /** The default lease time. */
  protected static final Duration LEASE = Duration.ofSeconds(30);

  protected final String name = "q-" + UUID.randomUUID();
  protected final AtomicLong clock = new AtomicLong(START.toEpochMilli());
  protected final InstantSource testTime = () -> Instant.ofEpochMilli(clock.get());

  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  protected void closeEverything() throws Exception {
    threads.shutdownNow();
    while (!toClose.isEmpty()) {
      toClose.pop().close();
    }
  }

  protected Topology topology() {
    return Topology.STANDALONE;
  }

  protected UnifiedJedis redis() {
    return topology().client();
  }

  /** Closes the value after the test, in reverse order. */
  protected synchronized <T extends AutoCloseable> T closing(T value) {
    toClose.push(value);
    return value;
  }

  /** The test's queue, with the default settings. */
  protected DelayQueue.Builder builder() {
    return topology() == Topology.JEDIS_POOL
        ? DelayQueue.builder(TestRedis.shared().pool(), name)
        : DelayQueue.builder(redis(), name);
  }

  /** On the server's clock, with no delay. */
  protected DelayQueue.Builder realTime() {
    return builder().shards(topology().shards).delay(NOW);
  }

  /** On the test's clock, with no delay. */
  protected DelayQueue.Builder stepped() {
    return realTime().clock(testTime);
  }

  protected DelayQueue open(DelayQueue.Builder builder) {
    return closing(builder.build());
  }

  protected DelayQueue queue() {
    return open(stepped());
  }

  protected void advance(Duration duration) {
    clock.addAndGet(duration.toMillis());
  }

  protected <T> Future<T> inBackground(Callable<T> task) {
    return threads.submit(task);
  }

  /** Runs the task on that many threads at once, and returns their results. */
  protected <T> List<T> concurrently(int count, Callable<T> task) throws Exception {
    CyclicBarrier start = new CyclicBarrier(count);
    List<Future<T>> futures = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      futures.add(
          inBackground(
              () -> {
                start.await();
                return task.call();
              }));
    }
    List<T> results = new ArrayList<>();
    for (Future<T> future : futures) {
      results.add(future.get());
    }
    return results;
  }

  /**
   * Whether the thread is blocked somewhere below one of these classes, and not in a socket read.
   */
  protected static boolean isBlockedIn(Thread thread, Class<?>... places) {
    List<String> names = Arrays.stream(places).map(Class::getName).toList();
    return Arrays.stream(thread.getStackTrace())
            .anyMatch(frame -> names.contains(frame.getClassName()))
        && LockSupport.getBlocker(thread) != null;
  }

  /** An id that starts with {@code stem} and lives in the first shard, where order holds. */
  protected String id(String stem) {
    String id = stem;
    for (int i = 0; Shards.shardOf(id.getBytes(UTF_8), topology().shards) != 0; i++) {
      id = stem + "~" + i;
    }
    return id;
  }

  /** Ids of the first shard, in byte order. */
  protected List<String> ids(int count) {
    return IntStream.range(0, count).mapToObj(i -> id("id" + (1_000_000 + i))).toList();
  }

  /** Ids that spread over all shards, in byte order. */
  protected static List<String> anyIds(int count) {
    return IntStream.range(0, count).mapToObj(i -> "any" + (1_000_000 + i)).toList();
  }

  /** The keys of the first shard. */
  protected Keys keys() {
    return Keys.ofShard(name, 0, topology().shards);
  }

  /** The first shard's sorted set. */
  protected String sortedSet() {
    return keys().name(Key.PENDING);
  }

  /** A companion key of the first shard, such as "payloads". */
  protected String companion(String suffix) {
    return keys().lock().replaceFirst("lock$", suffix);
  }

  protected static Item item(String id, String payload) {
    return Item.of(id).withPayload(payload);
  }

  protected static Lease claim(DelayQueue queue) throws InterruptedException {
    return queue.claim(NOW).orElseThrow(() -> new AssertionError("nothing to claim"));
  }

  protected static Message only(Batch batch) {
    assertThat(batch.messages()).hasSize(1);
    return batch.messages().get(0);
  }

  /** Polls until nothing is due. */
  protected static List<Message> drain(DelayQueue queue) {
    List<Message> all = new ArrayList<>();
    for (Batch batch = queue.pollBatch(); !batch.isEmpty(); batch = queue.pollBatch()) {
      all.addAll(batch.messages());
    }
    return all;
  }

  protected static List<String> drainIds(DelayQueue queue) {
    return drain(queue).stream().map(Message::id).toList();
  }

  /** The messages of the errors that the queue meets from now on. */
  protected static List<String> errorsOf(DelayQueue queue) {
    List<String> errors = new CopyOnWriteArrayList<>();
    queue.addListener(
        new QueueListener() {
          @Override
          public void error(Throwable error) {
            errors.add(error.getMessage());
          }
        });
    return errors;
  }

  protected static void awaitEmpty(DelayQueue queue) {
    eventually().until(queue::stats, stats -> stats.pending() + stats.inFlight() == 0);
  }

  /** The queue's keys that neither expire nor are its meta keys. It needs a single server. */
  protected List<String> lastingKeys() {
    return redis().keys("*" + name + "*").stream()
        .filter(key -> !key.endsWith(":meta") && redis().pttl(key) == -1)
        .toList();
  }

  protected static ConditionFactory eventually() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
  }
}
