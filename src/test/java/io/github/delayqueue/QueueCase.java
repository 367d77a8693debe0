package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import redis.clients.jedis.UnifiedJedis;

/** What most tests need: a queue name of their own, a clock to step, and a tidy end. */
abstract class QueueCase {
  static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  static final Duration NOW = Duration.ZERO;
  static final Duration MS = Duration.ofMillis(1);
  static final Duration SECOND = Duration.ofSeconds(1);
  static final Duration MINUTE = Duration.ofMinutes(1);
  static final Duration HOUR = Duration.ofHours(1);

  /** The default lease time. */
  static final Duration LEASE = Duration.ofSeconds(30);

  final String name = "q-" + UUID.randomUUID();
  final AtomicLong clock = new AtomicLong(START.toEpochMilli());

  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void closeEverything() throws Exception {
    threads.shutdownNow();
    while (!toClose.isEmpty()) {
      toClose.pop().close();
    }
  }

  Topology topology() {
    return Topology.STANDALONE;
  }

  UnifiedJedis redis() {
    return topology().client();
  }

  /** Closes the value after the test, in reverse order. */
  synchronized <T extends AutoCloseable> T closing(T value) {
    toClose.push(value);
    return value;
  }

  /** On the server's clock, with no delay. */
  DelayQueue.Builder realTime() {
    return DelayQueue.builder(redis(), name).shards(topology().shards).delay(NOW);
  }

  /** On the test's clock, with no delay. */
  DelayQueue.Builder stepped() {
    return realTime().testClock(clock::get);
  }

  DelayQueue open(DelayQueue.Builder builder) {
    return closing(builder.build());
  }

  DelayQueue queue() {
    return open(stepped());
  }

  void advance(Duration duration) {
    clock.addAndGet(duration.toMillis());
  }

  <T> Future<T> inBackground(Callable<T> task) {
    return threads.submit(task);
  }

  /** Runs the task on that many threads at once, and returns their results. */
  <T> List<T> concurrently(int count, Callable<T> task) throws Exception {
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

  /** An id that starts with {@code stem} and lives in the first shard, where order holds. */
  String id(String stem) {
    String id = stem;
    for (int i = 0; Shards.crc(id.getBytes(UTF_8)) % topology().shards != 0; i++) {
      id = stem + "~" + i;
    }
    return id;
  }

  /** Ids of the first shard, in byte order. */
  List<String> ids(int count) {
    return IntStream.range(0, count).mapToObj(i -> id("id" + (1_000_000 + i))).toList();
  }

  /** Ids that spread over all shards, in byte order. */
  static List<String> anyIds(int count) {
    return IntStream.range(0, count).mapToObj(i -> "any" + (1_000_000 + i)).toList();
  }

  /** The keys of the first shard. */
  Keys keys() {
    int shards = topology().shards;
    return shards == 1 ? new Keys(name) : Keys.ofShard(name, 0, shards);
  }

  /** The first shard's sorted set. */
  String sortedSet() {
    return new String(keys().first(1).get(0), UTF_8);
  }

  /** A companion key of the first shard, such as "payloads". */
  String companion(String suffix) {
    return keys().lock().replaceFirst("lock$", suffix);
  }

  static Item item(String id, String payload) {
    return Item.of(id).withPayload(payload);
  }

  static Lease claim(DelayQueue queue) throws InterruptedException {
    return queue.claim(NOW).orElseThrow(() -> new AssertionError("nothing to claim"));
  }

  static Message only(Batch batch) {
    assertThat(batch.messages()).hasSize(1);
    return batch.messages().get(0);
  }

  /** Polls until nothing is due. */
  static List<Message> drain(DelayQueue queue) {
    List<Message> all = new ArrayList<>();
    for (Batch batch = queue.pollBatch(); !batch.isEmpty(); batch = queue.pollBatch()) {
      all.addAll(batch.messages());
    }
    return all;
  }

  static List<String> drainIds(DelayQueue queue) {
    return drain(queue).stream().map(Message::id).toList();
  }

  /** The messages of the errors that the queue meets from now on. */
  static List<String> errorsOf(DelayQueue queue) {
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

  static ConditionFactory eventually() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
  }
}
