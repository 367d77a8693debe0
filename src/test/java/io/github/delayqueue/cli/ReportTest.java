package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.Worker;
import io.github.delayqueue.internal.store.WorkerState;
import io.github.delayqueue.support.PastReports;
import io.github.delayqueue.support.TestRedis;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.UnifiedJedis;

/** What {@code workers} and {@code status} make of the reports of workers. */
class ReportTest extends ToolCase {
  /** On the shared client, another test's slow close would switch the reports of closes off. */
  private final UnifiedJedis redis = closing(TestRedis.shared().client());

  @Override
  protected UnifiedJedis redis() {
    return redis;
  }

  private JsonObject awaitOneWorker() {
    return eventually()
        .until(() -> tool().json("workers", name).getAsJsonArray("workers"), all -> all.size() == 1)
        .get(0)
        .getAsJsonObject();
  }

  private List<String> reasons() {
    return Tool.column(tool().json("status", name), "reasons", "code");
  }

  /** The tool needs a queue that exists. */
  private DelayQueue created(DelayQueue.Builder builder) {
    DelayQueue queue = open(builder);
    queue.add("later", LATER);
    return queue;
  }

  private void crashAnHourAgo() {
    created(sharded());
    String state = new WorkerState("0.3.0", false, 1, 0, 0, false, "7@host").text();
    PastReports.at(Instant.now().minus(HOUR), redis(), name)
        .write(Collections.nCopies(6, 0L), Map.of("crashed", state));
  }

  @Test
  void aWorkerIsListedUntilItClosesAndThenStatusMissesIt() throws Exception {
    DelayQueue queue = created(sharded());
    Semaphore proceed = new Semaphore(0);
    queue.addBatch(anyIds(3));
    Worker worker = queue.taskWorker(task -> proceed.acquire()).threads(8).start();
    eventually().until(() -> awaitOneWorker().get("busy").getAsInt() == 3);

    JsonObject listed = awaitOneWorker();
    assertThat(Tool.values(listed, "pid", "kind", "threads", "breakerOpen"))
        .containsExactly(Long.toString(ProcessHandle.current().pid()), "task", "8", "false");
    assertThat(Files.readString(Path.of("pom.xml")))
        .containsPattern(
            "redis-delay-queue</artifactId>\\s*<version>" + listed.get("version").getAsString());
    assertThat(tool().out("workers", name)).containsPattern("task +8 +3 +- +closed");
    assertThat(tool().out("status", name)).contains("is not behind", "3 of 8 threads busy");

    proceed.release(3);
    worker.close();

    assertThat(tool().out("workers", name)).contains("No worker reports itself");
    assertThat(reasons()).containsExactly("no-worker");
    assertThat(tool().out("status", name)).doesNotContain("not behind");
    queue.add("due");
    anHourAgo(sharded()).add("overdue");
    assertThat(reasons()).contains("no-worker");
  }

  @Test
  void aWorkerThatHasFallenSilentIsNotListed() {
    crashAnHourAgo();

    assertThat(reasons()).containsExactly("no-worker");
    assertThat(tool().json("workers", name).getAsJsonArray("workers")).isEmpty();
    assertThat(tool().out("status", name)).contains("none has for 59 min");
  }

  @Test
  void aConsumerThatDoesNotReportIsNotMissed() {
    crashAnHourAgo();

    DelayQueue queue = open(sharded().reportWorkers(false));
    queue.add("a");
    queue.worker(batch -> {}).start();
    eventually().until(() -> queue.size() + queue.sizeInFlight() == 1);

    assertThat(reasons()).isEmpty();
  }

  @Test
  void aLingerIsNotAMissingConsumer() {
    DelayQueue queue = created(realTime().linger(HOUR));
    queue.add("a", Instant.now().minus(MINUTE));
    queue.worker(batch -> {}).start();

    assertThat(awaitOneWorker().get("lingerMillis").getAsLong()).isEqualTo(HOUR.toMillis());
    assertThat(reasons()).containsExactly("lingering");
    assertThat(tool().out("status", name)).contains("up to 1 h", "is not behind");
  }

  @Test
  void anOpenBreakerIsNotAMissingConsumer() {
    // Its last batch seems eight seconds old, as between two probes.
    DelayQueue queue =
        open(
            realTime()
                .batchSize(1)
                .retry(RetryPolicy.fixed(HOUR).withCircuitBreaker())
                .clock(() -> Instant.now().minusSeconds(8)));
    queue.addBatch(anyIds(20));
    assertThat(reasons()).containsExactly("no-consumer");
    queue
        .worker(
            batch -> {
              throw new IllegalStateException("database is down");
            })
        .start();

    eventually().until(() -> awaitOneWorker().get("breakerOpen").getAsBoolean());
    assertThat(reasons()).containsExactly("failing", "breaker-open");
  }

  @Test
  void aTimestampFromTheFutureIsNoticedAndForgotten() throws Exception {
    long future = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();
    try (DelayQueue producer = sharded().rememberVersions(Duration.ofHours(24)).build()) {
      producer.add(Item.of("car-7").withVersion(future));
      claim(producer).ack();
      for (int second = 1; second <= 200; second++) {
        assertThat(producer.add(Item.of("car-7").withVersion(second))).isFalse();
      }
    }
    assertThat(reasons()).containsExactly("stale-reports");
    assertThat(tool().out("status", name)).contains("200 of 201").doesNotContain("not behind");

    assertThat(tool().json("forget-version", name, "car-7").get("forgotten").getAsBoolean())
        .isTrue();

    tool().run("forget-version", name, "car-7").failsWith(3, "has no version");
    DelayQueue fleet = open(sharded().rememberVersions(Duration.ofHours(24)));
    assertThat(fleet.add(Item.of("car-7").withVersion(201))).isTrue();
  }

  @Test
  void aFewStaleReportsAreNoReason() {
    try (DelayQueue producer = sharded().delay(HOUR).build()) {
      for (int version : new int[] {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1}) {
        producer.addAll(anyIds(100).stream().map(id -> Item.of(id).withVersion(version)).toList());
      }
    }
    assertThat(reasons()).isEmpty();
  }
}
