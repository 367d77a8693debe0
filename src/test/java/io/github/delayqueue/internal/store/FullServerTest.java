package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.RedisLock;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.internal.produce.Writer;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.RedisClient;

/** At maxmemory under noeviction, producers are refused and everything that drains goes on. */
class FullServerTest extends OwnServerCase {
  @BeforeEach
  void startServer() {
    use(RedisProcess.start("--maxmemory-policy", "noeviction"));
  }

  /** With a limit that no deletion can get under, the server stays full throughout. */
  private void fill() {
    administer(admin -> admin.configSet("maxmemory", "1"));
    assertThatThrownBy(() -> redis().set("probe", "x")).hasMessageContaining("OOM");
  }

  private void assertRefused(ThrowingCallable add) {
    assertThatThrownBy(add)
        .isInstanceOf(DelayQueueException.class)
        .hasMessageContainingAll(name, "OOM");
  }

  @Test
  void anAddFailsAndLeavesNoTrace() {
    DelayQueue queue = open(stepped().onRepeat(RepeatPolicy.restartDelay(HOUR)));
    DelayQueue plain = queue();
    plain.add(item("old", "kept"));
    fill();
    for (DelayQueue producer : List.of(queue, plain)) {
      assertRefused(() -> producer.add("new"));
      assertRefused(() -> producer.add(item("new", "x").withVersion(1)));
      assertRefused(() -> producer.add(item("old", "changed")));
      assertRefused(() -> producer.addBatch(anyIds(10)));
    }
    assertThat(redis().hkeys(companion("payloads"))).containsExactly("old");
    assertThat(redis().exists(companion("marks"))).isFalse();
    assertThat(only(queue.pollBatch()).text()).isEqualTo("kept");

    administer(admin -> admin.configSet("maxmemory", "0"));
    assertThat(queue.add("new")).isTrue();
  }

  @Test
  void anIncrementIsRefusedWholeAndFrozenOnesStillDrain() throws Exception {
    DelayQueue queue = open(stepped().counters().mergeWindow(MS));
    queue.add(Item.of("a").increment("views", 1));
    Lease first = claim(queue);
    queue.add(Item.of("a").increment("views", 2));
    fill();

    for (String id : List.of("a", "new")) {
      Item more = Item.of(id).increment("views", 100);
      assertRefused(() -> queue.add(more));
      assertRefused(() -> queue.addAll(List.of(more, more)));
      assertThat(failureOf(queue.addAsync(more))).hasMessageContaining("OOM");
    }
    assertThat(first.release()).isTrue();
    claim(queue);
    advance(LEASE);
    Lease last = claim(queue);
    assertThat(only(last.batch()).sequence()).isEqualTo(only(first.batch()).sequence());
    assertThat(only(last.batch()).increments()).containsEntry("views", 1L);
    assertThat(last.fail(new IllegalStateException())).isTrue();
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(1);
    Lease rest = claim(queue);
    assertThat(only(rest.batch()).increments()).containsEntry("views", 3L);
    assertThat(rest.ack()).isTrue();
    assertThat(queue.size() + queue.sizeInFlight()).isZero();
  }

  @Test
  void theFirstAddToAQueueFailsToo() {
    fill();
    DelayQueue queue = queue();
    assertRefused(() -> queue.add("a"));
    assertRefused(() -> queue.addBatch(anyIds(10)));
    assertThat(queue.size()).isZero();
  }

  @Test
  void addsThatShareAFailedScriptEachGetTheError() {
    RedisClient patient =
        closing(server().client(server().clientConfig().timeoutMillis(0).build()));
    DelayQueue queue = open(on(patient));
    queue.add("warm");
    fill();
    long before = server().calls("evalsha");

    server().suspend();
    List<Future<Boolean>> adds = new ArrayList<>();
    for (String id : anyIds(8)) {
      adds.add(queue.addAsync(Item.of(id)));
      adds.add(parkedIn(Writer.class, () -> queue.add(id + "-sync")));
    }
    server().resume();

    assertThat(adds)
        .allSatisfy(
            add ->
                assertThat(failureOf(add))
                    .isInstanceOf(DelayQueueException.class)
                    .hasMessageContainingAll(name, "OOM"));
    assertThat(server().calls("evalsha") - before).isBetween(1L, 2L);
    assertThat(queue.size()).isEqualTo(1);
  }

  @Test
  void leasesAreClaimedExtendedAndSettled() throws Exception {
    DelayQueue queue = open(stepped().batchSize(3));
    List.of("a", "b", "c", "d").forEach(id -> queue.add(item(id, id + "!")));
    fill();
    Lease lease = claim(queue);
    assertThat(lease.extend(HOUR)).isTrue();
    assertThat(lease.extend(List.of("a"), HOUR.plus(HOUR))).isTrue();
    assertThat(lease.ack("a")).isTrue();
    assertThat(lease.retry(List.of("b"), MINUTE)).isTrue();
    assertThat(lease.release("c")).isTrue();

    Lease rest = claim(queue);
    assertThat(rest.batch().ids()).containsExactly("c", "d");
    assertThat(rest.ack()).isTrue();
    advance(MINUTE);
    assertThat(only(queue.pollBatch()).text()).isEqualTo("b!");
    assertThat(queue.size() + queue.sizeInFlight()).isZero();
  }

  @Test
  void followUpsWaitAndExpiredLeasesAreReclaimed() throws Exception {
    DelayQueue queue = queue();
    queue.add(item("a", "old"));
    claim(queue);
    queue.add(item("a", "new"));
    fill();
    assertThat(queue.pollBatch()).isEmpty();
    advance(LEASE);
    assertThat(only(claim(queue).batch()).text()).isEqualTo("new");
  }

  @Test
  void idsDieAndAreRedrivenOrPurged() throws Exception {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(NOW).withMaxAttempts(1)));
    queue.addBatch(List.of("a", "b"));
    fill();
    assertThat(claim(queue).retry()).isTrue();
    assertThat(claim(queue).retry()).isTrue();
    assertThat(queue.deadLetters().list(0, 10)).hasSize(2);
    assertThat(queue.deadLetters().redrive("a")).isEqualTo(1);
    assertThat(queue.deadLetters().purgeAll()).isEqualTo(1);
    assertThat(drainIds(queue)).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void removeClearPauseAndTheLockWork(int shards) throws Exception {
    DelayQueue queue = open(stepped().shards(shards));
    queue.add("held");
    claim(queue);
    queue.addBatch(anyIds(10));
    fill();

    queue.pause();
    assertThat(queue.pollBatch()).isEmpty();
    queue.resume();
    RedisLock.Handle held = queue.lock().tryAcquire().orElseThrow();
    assertThat(queue.pollBatch()).isEmpty();
    assertThat(held.extend(MINUTE)).isTrue();
    assertThat(held.release()).isTrue();

    assertThat(queue.reschedule(anyIds(1).get(0), HOUR)).isTrue();
    assertThat(queue.remove("held", anyIds(1).get(0))).isEqualTo(2);
    assertThat(queue.clear()).isEqualTo(9);
    assertThat(queue.size()).isZero();
  }

  @Test
  void aHandWrittenQueueIsTakenOverAndFlushed() throws Exception {
    redis().zadd(name, 1, "due");
    redis().zadd(name, (double) START.plus(HOUR).toEpochMilli(), "later");
    fill();
    assertThat(queue().flush(this::record, MINUTE)).isTrue();
    assertThat(handled).containsExactly("due", "later");
  }

  @Test
  void aWorkerDrainsAServerThatAddsFilledAndSoMakesRoom() {
    long limit = Long.parseLong(server().info("used_memory")) + (4 << 20);
    administer(admin -> admin.configSet("maxmemory", Long.toString(limit)));
    DelayQueue queue = open(realTime().batchSize(4));
    List<String> accepted = new ArrayList<>();
    assertRefused(
        () -> {
          for (String id : anyIds(2000)) {
            queue.add(Item.of(id).withPayload(new byte[8192]));
            accepted.add(id);
          }
        });
    queue.worker(this::record).start();
    eventually().until(() -> handled.size() >= accepted.size() && queue.sizeInFlight() == 0);
    assertThat(handled).isNotEmpty().isEqualTo(accepted);
    assertThat(queue.add("room")).isTrue();
  }
}
