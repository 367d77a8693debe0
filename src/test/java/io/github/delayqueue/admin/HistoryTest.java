package io.github.delayqueue.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Worker;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.WorkerState;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.ManualPage;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.PastReports;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.RedisClient;

/** What processes report, and that reporting does no harm. */
class HistoryTest extends OwnServerCase {
  private StoredQueue stored(int shards) {
    Catalog.Shape shape = new Catalog.Shape(shards, StoredKind.ORDINARY);
    return closing(new StoredQueue(redis(), name, shape, new AppSettings("", null, NOW), null));
  }

  private static List<Long> totals(List<Minute> minutes) {
    return List.of(
        minutes.stream().mapToLong(Minute::added).sum(),
        minutes.stream().mapToLong(Minute::merged).sum(),
        minutes.stream().mapToLong(Minute::stale).sum(),
        minutes.stream().mapToLong(Minute::acked).sum(),
        minutes.stream().mapToLong(Minute::retried).sum(),
        minutes.stream().mapToLong(Minute::died).sum());
  }

  private void addAt(Instant time, int count) {
    PastReports.at(time, redis(), name).write(List.of((long) count, 0L, 0L, 0L, 0L, 0L), Map.of());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void theCountsOfAllProcessesAddUp(int shards) throws Exception {
    try (DelayQueue producer = realTime().shards(shards).mergeWindow(HOUR).build()) {
      producer.addBatch(anyIds(6));
      for (int version : new int[] {5, 6, 7, 1}) {
        var unused = producer.addAsync(item(anyIds(1).get(0), "x").withVersion(version));
      }
    }
    try (DelayQueue consumer = realTime().shards(shards).batchSize(1).build()) {
      for (int i = 0; i < 6; i++) {
        Lease lease = claim(consumer);
        Exception failure = new IllegalStateException();
        assertThat(i < 3 ? lease.ack() : i < 5 ? lease.retry(HOUR, failure) : lease.fail(failure))
            .isTrue();
      }
    }

    assertThat(totals(stored(shards).history(5))).containsExactly(6L, 3L, 1L, 3L, 2L, 1L);
  }

  @Test
  void aRunningProcessReportsWithoutBeingClosed() {
    open(realTime()).add("a");
    StoredQueue queue = stored(1);

    eventually().until(() -> totals(queue.history(5)).get(0) == 1);
  }

  @Test
  void eachMinuteOfADayHasItsOwnCountsAndOlderOnesAreGone() {
    open(realTime().keepHistory(false)).add("a");
    Instant now = Instant.now();
    addAt(now.minus(Duration.ofHours(27)), 9);
    addAt(now.minus(Duration.ofHours(26)), 8);
    addAt(now.minus(Duration.ofHours(23)), 3);
    addAt(now.minus(Duration.ofHours(2)), 2);
    addAt(now.minus(Duration.ofHours(2)).plus(MINUTE), 1);

    List<Minute> day = stored(1).history(1440);

    assertThat(day).hasSize(1440);
    List<Minute> busy = day.stream().filter(minute -> minute.added() > 0).toList();
    assertThat(busy).extracting(Minute::added).containsExactly(3L, 2L, 1L);
    assertThat(now.minus(Duration.ofHours(23)))
        .isBetween(busy.get(0).start(), busy.get(0).start().plus(MINUTE));
  }

  @Test
  void theReportsOfTheBusiestQueueTakeUnder200KbAndExpire() {
    open(realTime().keepHistory(false)).add("a", HOUR);
    Keys keys = new Keys(name);
    String state =
        new WorkerState(
                "10.10.10", false, 10_000, 10_000, 1L << 40, false, "4194304@" + "h".repeat(250))
            .text();
    for (int minute = 0; minute < 30 * 60; minute++) {
      Map<String, String> workers = new HashMap<>();
      for (int i = minute < 30 * 60 - 1 ? 1 : 600; i > 0; i--) {
        workers.put(Long.toHexString(-1000L * minute - i), state);
      }
      PastReports.at(START.plus(MINUTE.multipliedBy(minute)), redis(), name)
          .write(Collections.nCopies(6, 4_000_000_000L), workers);
    }

    List<String> reports = Stream.of(Key.WORKERS, Key.HISTORY).map(keys::name).toList();
    assertThat(redis().hlen(reports.get(0))).isEqualTo(500);
    assertThat(reports.stream().mapToLong(key -> redis().memoryUsage(key, 0)).sum())
        .isLessThan(200_000);
    assertThat(redis().pttl(reports.get(0))).isBetween(1L, 35_000L);
    assertThat(redis().pttl(reports.get(1))).isBetween(1L, Duration.ofHours(25).toMillis());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aReportDoesNotReviveADeletedQueue(int shards) {
    try (DelayQueue first = realTime().shards(shards).build()) {
      first.add("a");
    }
    try (DelayQueue queue = realTime().shards(shards).build()) {
      queue.add("b");
      queue.delete();
    }

    assertThat(redis().keys("*")).allMatch(key -> key.contains(":receipt:"));
  }

  @Test
  void bothCanBeSwitchedOff() {
    try (DelayQueue queue = realTime().reportWorkers(false).keepHistory(false).build()) {
      queue.add("a");
      queue.worker(this::record).start();
      awaitEmpty(queue);
    }

    assertThat(redis().keys("*")).noneMatch(key -> key.contains(":reported_"));
  }

  @Test
  void aWorkerReportsToAFullServerWithTheDocumentedPermissions() throws Exception {
    open(realTime()).add(Item.of("a").after(HOUR));
    String rules = ManualPage.blocks("docs/operations.md", "text").get(0);
    DelayQueue queue =
        open(
            on(userWith(rules.replace("~app:*", "~*").replace('\n', ' ').strip()))
                .wakeUpHints(false));
    administer(admin -> admin.configSet("maxmemory", "1"));
    StoredQueue tool = stored(1);

    Worker worker = queue.worker(this::record).start();
    eventually().until(() -> tool.workers().size() == 1);
    worker.close();

    assertThat(tool.workers()).isEmpty();
  }

  @Test
  void aReportThatFailsReachesNoListenerAndNoCaller() {
    DelayQueue queue = open(realTime());
    List<String> errors = errorsOf(queue);
    queue.add("a");
    server().kill();

    queue.close();

    assertThat(errors).isEmpty();
    assertThat(libraryThreads()).isEmpty();
  }

  @Test
  void aServerThatHangsHoldsOneThreadOfItsClientAndNoClose() {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    RedisClient client = through(proxy, HOUR);
    List<DelayQueue> queues =
        IntStream.range(0, 50).mapToObj(i -> open(on(client, name + i))).toList();
    queues.forEach(queue -> queue.add("a"));
    proxy.swallow(true);

    queues.forEach(DelayQueue::close);

    assertThat(libraryThreads()).hasSize(1);
    proxy.close();
    eventually().until(() -> libraryThreads().isEmpty());
  }
}
