package io.github.delayqueue;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.delayqueue.support.OwnServerCase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.RedisClient;

@SuppressWarnings("FutureReturnValueIgnored") // That is what sync is for.
class SyncTest extends OwnServerCase {
  private static final long LARGEST = 1L << 53;

  @ParameterizedTest
  @CsvSource({"1, 0", "1, 60", "5, 0", "5, 60"})
  void everyAcceptedAddIsInRedisWithItsOwnDueTime(int shards, int windowMinutes) throws Exception {
    DelayQueue queue =
        open(stepped().shards(shards).delay(HOUR).mergeWindow(MINUTE.multipliedBy(windowMinutes)));
    DelayQueue other = open(stepped().shards(shards));
    List<String> ids = anyIds(3000);
    for (String place : List.of("km 1", "km 2")) {
      ids.forEach(id -> queue.addAsync(item(id, place)));
    }

    queue.sync().get(20, SECONDS);

    assertThat(other.latest(ids).values())
        .hasSize(3000)
        .allMatch(message -> message.text().equals("km 2"))
        .allMatch(message -> message.dueAt().equals(START.plus(HOUR)));
  }

  @Test
  void withNothingToSendItNeedsNoServerAndAClosedQueueRefusesIt() throws Exception {
    DelayQueue queue = queue();
    server().kill();
    queue.sync().get(20, SECONDS);

    queue.close();
    assertThatIllegalStateException().isThrownBy(queue::sync);
  }

  @Test
  void anAddThatFailedBeforeTheCallFailsOneSync() throws Exception {
    DelayQueue queue = open(stepped().shards(3));
    queue.add("creates the queue");
    administer(admin -> admin.configSet("maxmemory", "1"));
    Throwable failure = failureOf(queue.addAsync(item("a", "lost")));
    administer(admin -> admin.configSet("maxmemory", "0"));
    anyIds(50).forEach(id -> queue.addAsync(item(id, "stored")));

    assertThat(failureOf(queue.sync())).isSameAs(failure);

    assertThat(queue.size()).isEqualTo(51);
    queue.addAsync(item("a", "again"));
    queue.sync().get(20, SECONDS);
  }

  @Test
  void aRefusedIncrementFailsTheSyncThatCoversItAndThoseThatOverlapThatOne() throws Exception {
    RedisClient client = poolOf(1);
    DelayQueue queue = open(on(client).counters());
    queue.add(Item.of("full").increment("n", LARGEST));
    CompletableFuture<Void> before;
    CompletableFuture<Void> covering;
    CompletableFuture<Void> overlapping;
    try (var onlyConnection = client.getPool().getResource()) {
      assertThat(onlyConnection.ping()).isTrue();
      queue.addAsync(Item.of("a").increment("n", 1));
      before = queue.sync();
      queue.addAsync(Item.of("full").increment("n", 1));
      covering = queue.sync();
      queue.addAsync(Item.of("b").increment("n", 1));
      overlapping = queue.sync();
      assertThat(before).isNotDone();
    }

    before.get(20, SECONDS);
    assertThat(failureOf(covering)).isInstanceOf(DelayQueueException.class);
    assertThat(failureOf(overlapping)).isSameAs(failureOf(covering));
    queue.sync().get(20, SECONDS);
  }

  @Test
  void itFailsWhenRedisIsDown() {
    DelayQueue queue = queue();
    server().kill();
    queue.addAsync(Item.of("a"));

    assertThat(failureOf(queue.sync())).isInstanceOf(DelayQueueException.class);
  }

  @Test
  void aCallbackMayWaitForASync() throws Exception {
    DelayQueue queue = open(stepped().mergeWindow(HOUR));
    queue.addAsync(item("a", "1"));

    queue
        .sync()
        .thenRun(
            () -> {
              queue.addAsync(item("b", "1"));
              queue.sync().join();
            })
        .get(20, SECONDS);

    assertThat(queue().size()).isEqualTo(2);
  }
}
