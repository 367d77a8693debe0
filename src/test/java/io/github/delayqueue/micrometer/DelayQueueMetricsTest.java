package io.github.delayqueue.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.Worker;
import io.github.delayqueue.support.RedisProcess;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;

class DelayQueueMetricsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final RedisProcess server = RedisProcess.start();
  private final UnifiedJedis redis = server.client();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private DelayQueue queue;

  @AfterEach
  void closeEverything() {
    queue.close();
    redis.close();
    server.close();
  }

  @Test
  void countersFollowAddsAcksAndRetries() throws Exception {
    measure(builder().retry(RetryPolicy.fixed(Duration.ofHours(1))));
    queue.addBatch(List.of("a", "b", "c"));
    queue.addBatch(List.of("a", "b", "c", "c"));
    Lease lease = queue.claim(PATIENCE).orElseThrow();
    lease.ack("a", "b");
    lease.retry("c");

    assertThat(count("added")).isEqualTo(3);
    assertThat(count("coalesced")).isEqualTo(4);
    assertThat(count("acked")).isEqualTo(2);
    assertThat(count("retried")).isEqualTo(1);
  }

  @Test
  void anExpiredLeaseCountsAsReclaimed() throws Exception {
    measure(builder().leaseTime(Duration.ofMillis(1)));
    queue.add("a");
    assertThat(queue.claim(PATIENCE)).isPresent();
    assertThat(queue.claim(PATIENCE)).isPresent();

    assertThat(count("reclaimed")).isEqualTo(1);
  }

  @Test
  void aHandlersLastFailureCountsAsAnErrorAndADeath() throws Exception {
    measure(builder().retry(RetryPolicy.fixed(Duration.ZERO).withMaxAttempts(1)));
    queue.add("a");
    queue.flush(
        batch -> {
          throw new IllegalStateException("poison");
        },
        PATIENCE);

    assertThat(count("errors")).isEqualTo(1);
    assertThat(count("died")).isEqualTo(1);
    assertThat(gauge("dead")).isEqualTo(1);
  }

  @Test
  void theTimerRecordsTheLatenessOfEachId() {
    measure(builder());
    queue.addBatch(List.of("a", "b"), Instant.now().minus(Duration.ofMinutes(10)));
    queue.pollBatch();

    Timer lateness = registry.get("delayqueue.lateness").tag("queue", "fleet").timer();
    assertThat(lateness.count()).isEqualTo(2);
    assertThat(lateness.mean(MINUTES)).isBetween(9.9, 12.0);
  }

  @Test
  void gaugesShowTheQueueAfterTheBinderIsCollected() throws Exception {
    measure(builder());
    queue.add("held");
    assertThat(queue.claim(PATIENCE)).isPresent();
    queue.addBatch(List.of("a", "b"), Instant.now().minus(Duration.ofMinutes(10)));
    queue.add("later", Duration.ofHours(1));
    queue.pause();
    System.gc();

    assertThat(gauge("pending")).isEqualTo(3);
    assertThat(gauge("due")).isEqualTo(2);
    assertThat(gauge("in.flight")).isEqualTo(1);
    assertThat(gauge("dead")).isZero();
    assertThat(gauge("paused")).isEqualTo(1);
    assertThat(registry.get("delayqueue.overdue").timeGauge().value(MINUTES)).isBetween(9.9, 12.0);
  }

  @Test
  void idsThatWereDueIn1970DoNotOverflowTheLateness() {
    measure(builder());
    queue.addBatch(List.of("a", "b", "c", "d", "e", "f"), Instant.EPOCH);
    queue.add("g", Instant.ofEpochMilli(-(1L << 53)));

    queue.pollBatch();

    assertThat(registry.get("delayqueue.lateness").timer().totalTime(MINUTES))
        .isEqualTo(7 * 24 * 60);
  }

  @Test
  void metersShowStaleAddsAFailingHandlerAndAStuckOne() throws Exception {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    measure(builder().clock(now::get).leaseTime(Duration.ofHours(1)));
    queue.add(Item.of("a").withVersion(2));
    queue.add(Item.of("a").withVersion(1));
    queue.add("b");
    queue.claim(PATIENCE).orElseThrow().retry("a");
    now.set(now.get().plusSeconds(180));

    assertThat(count("stale")).isEqualTo(1);
    assertThat(count("coalesced")).isEqualTo(1);
    assertThat(registry.get("delayqueue.failing").timeGauge().value(MINUTES)).isEqualTo(3);
    assertThat(registry.get("delayqueue.in.flight.age").timeGauge().value(MINUTES)).isEqualTo(3);
  }

  @Test
  void eachCallOfAHandlerIsTimedByItsOutcomeAndItsBatchIsMeasured() throws Exception {
    measure(builder());
    List<Exception> failures =
        List.of(
            new PartialFailureException(List.of("a"), new IOException()),
            new SnoozeException(Duration.ZERO),
            new IOException());
    for (Exception failure : failures) {
      queue.addBatch(List.of("a", "b"));
      queue.flush(
          batch -> {
            throw failure;
          },
          Duration.ZERO);
      queue.clear();
    }
    assertThat(callsByOutcome()).containsExactly(0L, 1L, 1L, 1L);
    queue.addBatch(List.of("a", "b", "c"));
    queue.flush(batch -> Thread.sleep(20), PATIENCE);

    assertThat(callsByOutcome()).containsExactly(1L, 1L, 1L, 1L);
    Timer successes = registry.get("delayqueue.handled").tag("outcome", "success").timer();
    assertThat(successes.totalTime(MILLISECONDS)).isGreaterThan(19);
    assertThat(registry.get("delayqueue.batch.size").summary().totalAmount()).isEqualTo(9);
  }

  @Test
  void theBreakersGaugeIsOneUntilItsWorkerIsClosed() {
    measure(builder());
    queue.addBatch(List.of("a", "b", "c", "d", "e"));
    assertThat(gauge("circuit.open")).isZero();
    Worker worker =
        queue
            .taskWorker(
                task -> {
                  throw new IOException("down");
                })
            .start();
    await().atMost(PATIENCE).until(() -> gauge("circuit.open") == 1);

    worker.close();
    assertThat(gauge("circuit.open")).isZero();
  }

  @Test
  void theMergeWindowsGaugeCountsIdsOfAllShardsUntilTheyAreSent() throws Exception {
    measure(builder().shards(3).mergeWindow(Duration.ofHours(1)));
    for (int i = 0; i < 100; i++) {
      var unused = queue.addAsync(Item.of("car-" + i % 20).withPayload("km " + i));
    }
    assertThat(gauge("in.merge.window")).isEqualTo(20);

    queue.flush(batch -> {}, PATIENCE);
    assertThat(gauge("in.merge.window")).isZero();
  }

  @Test
  void aScrapeRunsOneScript() {
    measure(builder());
    assertThat(queue.pollBatch()).isEmpty();
    assertThat(queue.size()).isZero();
    try (Jedis admin = server.admin()) {
      admin.configResetStat();

      assertThat(scrape()).hasSize(8).containsOnly(0.0);
      assertThat(admin.info("commandstats")).contains("cmdstat_evalsha:calls=1,");
    }
  }

  @Test
  void gaugesReadNanWhileRedisIsDown() {
    measure(builder());
    server.kill();
    assertThat(scrape()).hasSize(8).containsOnly(Double.NaN);

    server.restart();
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(scrape()).containsOnly(0.0));
  }

  @Test
  void gaugesReadNanOnceTheQueueIsClosed() {
    measure(builder());
    assertThat(scrape()).containsOnly(0.0);

    queue.close();
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(scrape()).containsOnly(Double.NaN));
  }

  @Test
  void eachRegistryCountsAnEventOnceHoweverOftenItIsBound() {
    queue = builder().build();
    MeterRegistry second = new SimpleMeterRegistry();
    DelayQueueMetrics metrics = new DelayQueueMetrics(queue);
    List.of(registry, registry, second).forEach(metrics::bindTo);
    queue.add("a");

    assertThat(count("added")).isEqualTo(1);
    assertThat(second.get("delayqueue.added").counter().count()).isEqualTo(1);
  }

  private DelayQueue.Builder builder() {
    return DelayQueue.builder(redis, "fleet").delay(Duration.ZERO);
  }

  private void measure(DelayQueue.Builder builder) {
    queue = builder.build();
    new DelayQueueMetrics(queue).bindTo(registry);
  }

  private double count(String name) {
    return registry.get("delayqueue." + name).tag("queue", "fleet").counter().count();
  }

  private double gauge(String name) {
    return registry.get("delayqueue." + name).tag("queue", "fleet").gauge().value();
  }

  private List<Long> callsByOutcome() {
    return Stream.of("success", "partial", "snooze", "failure")
        .map(outcome -> registry.get("delayqueue.handled").tag("outcome", outcome).timer().count())
        .toList();
  }

  /** The gauges that are read from Redis. */
  private List<Double> scrape() {
    return registry.getMeters().stream()
        .filter(Gauge.class::isInstance)
        .filter(meter -> !meter.getId().getName().matches(".*(circuit.open|in.merge.window)"))
        .map(meter -> ((Gauge) meter).value())
        .toList();
  }
}
