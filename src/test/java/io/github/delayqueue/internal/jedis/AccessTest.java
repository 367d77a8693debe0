package io.github.delayqueue.internal.jedis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.RedisLock;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.store.Script;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.args.ClientType;

/** Passwords, ACL rules and TLS: what is allowed works, and what is not says so at once. */
class AccessTest extends OwnServerCase {
  /** With EVAL and EVALSHA, what an ACL user needs. The manual lists the same. */
  private static final String IN_SCRIPTS =
      "del exists get getrange getset hdel hexists hget hincrby hlen hmget hscan hset hstrlen"
          + " pexpire set setnx time unlink zadd zcard zcount zmscore zrange zrem zremrangebyrank"
          + " zscore";

  private static final String FOR_HINTS = "publish subscribe unsubscribe ping";
  private static final String QUEUE = "app:{q}";

  private static String justThese(String commands) {
    return Stream.of(commands.split(" ", -1)).collect(Collectors.joining(" +", "-@all +", ""));
  }

  /** Goes through every script, on the server's clock. */
  private void assertEverythingWorks(DelayQueue.Builder builder) throws Exception {
    builder.retry(RetryPolicy.fixed(NOW).withMaxAttempts(2));
    DelayQueue queue = open(builder.maxPollInterval(Duration.ofMillis(50)));
    List<String> errors = errorsOf(queue);
    Future<Batch> take = waitingTake(queue);
    assertThat(open(builder).add(Item.of("a").withPayload(new byte[1 << 20]))).isTrue();
    assertThat(idsOf(take)).containsExactly("a");

    assertThat(queue.addBatch(anyIds(10), HOUR)).isEqualTo(10);
    assertThat(queue.add(item("b", "x").withVersion(1).after(HOUR))).isTrue();
    assertThat(queue.reschedule("b", NOW)).isTrue();
    assertThat(queue.find("b")).isPresent();
    assertThat(queue.indexOf("b")).isZero();
    assertThat(queue.peekBatch().ids()).containsExactly("b");

    claim(open(builder.leaseTime(MS)));
    Lease last = queue.claim(MINUTE).orElseThrow();
    assertThat(last.extend(MINUTE)).isTrue();
    assertThat(last.retry()).isTrue();
    assertThat(queue.deadLetters().list(0, 10)).hasSize(1);
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(1);
    assertThat(claim(queue).ack()).isTrue();

    queue.pause();
    queue.resume();
    assertLockWorks(queue.lock());
    assertThat(queue.remove(anyIds(2))).isEqualTo(2);
    assertThat(queue.flush(this::record, MINUTE)).isTrue();
    assertThat(handled).hasSize(8);
    queue.add("c");
    assertThat(queue.clear()).isEqualTo(1);
    assertThat(errors).isEmpty();
  }

  private static void assertLockWorks(RedisLock lock) throws InterruptedException {
    assertThat(lock.withTimeout(MS).tryAcquire()).isPresent();
    RedisLock.Handle held = lock.acquire();
    assertThat(held.extend(MINUTE)).isTrue();
    assertThat(lock.tryAcquire()).isEmpty();
    assertThat(held.release()).isTrue();
  }

  /** None of these waits would end within the test if the error were ridden out. */
  private void assertEveryCallFails(DelayQueue queue, String pattern) {
    List<Future<?>> results = new ArrayList<>(List.of(queue.addAsync(Item.of("a"))));
    List.<Callable<?>>of(
            () -> queue.add("a"),
            () -> queue.pollBatch(HOUR),
            () -> queue.claim(HOUR),
            queue::pollBatch,
            queue::takeBatch,
            queue.lock()::acquire)
        .forEach(call -> results.add(inBackground(call)));
    assertThat(results)
        .allSatisfy(
            result ->
                assertThat(failureOf(result))
                    .isInstanceOf(DelayQueueException.class)
                    .hasMessageContaining(queue.name())
                    .hasMessageFindingMatch(pattern));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aUserWithAKeyPrefixAndNoChannelsCanDoEverything(int shards) throws Exception {
    assertEverythingWorks(on(userWith("~app:* resetchannels +@all"), QUEUE).shards(shards));
    assertThat(subscriptions()).isZero();
  }

  @Test
  void aLockStaysUnderTheKeyPrefix() throws Exception {
    assertLockWorks(RedisLock.of(userWith("~app:* resetchannels +@all"), "app:x"));
  }

  @ParameterizedTest
  @EnumSource(QueueKind.class)
  void theListedCommandsAreExactlyThoseThatScriptsCall(QueueKind kind) {
    Pattern call = Pattern.compile("(?:call|tallied)\\(\\s*'([A-Z]+)'");
    assertThat(
            Arrays.stream(Script.values())
                .filter(script -> script != Script.DEQUEUE_GROUPED || kind == QueueKind.GROUPED)
                .flatMap(script -> call.matcher(script.text().source(kind)).results())
                .map(match -> match.group(1).toLowerCase(Locale.ROOT))
                .distinct())
        .containsExactlyInAnyOrder((IN_SCRIPTS + " publish").split(" ", -1));
  }

  @Test
  void theListedCommandsAreEnough() throws Exception {
    RedisClient redis = userWith("~app:* resetchannels " + justThese("eval evalsha " + IN_SCRIPTS));
    assertEverythingWorks(on(redis, QUEUE));
  }

  @Test
  void theListedCommandsAreEnoughForACounterQueue() throws Exception {
    RedisClient redis = userWith("~app:* resetchannels " + justThese("eval evalsha " + IN_SCRIPTS));
    assertAttemptsWork(on(redis, QUEUE).counters(), Item.of("a").increment("views", 1));
  }

  @Test
  void theListedCommandsAreEnoughForAGroupedQueue() throws Exception {
    RedisClient redis = userWith("~app:* resetchannels " + justThese("eval evalsha " + IN_SCRIPTS));
    DelayQueue.Builder grouped = on(redis, QUEUE).groupBy(':');
    assertAttemptsWork(grouped.maxInFlightPerGroup(1).rateLimitPerGroup(1000), Item.of("acme:1"));
  }

  /** Uses only what every kind of queue allows. */
  private void assertAttemptsWork(DelayQueue.Builder builder, Item item) throws Exception {
    DelayQueue queue = open(builder.maxPollInterval(Duration.ofMillis(50)));
    List<String> errors = errorsOf(queue);
    queue.add(item);
    assertThat(queue.claim(MINUTE).orElseThrow().retry(NOW)).isTrue();
    assertThat(open(builder.leaseTime(MS)).claim(MINUTE)).isPresent();
    Lease last = queue.claim(MINUTE).orElseThrow();
    queue.add(item);
    assertThat(last.fail(new IllegalStateException())).isTrue();
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(1);
    assertThat(queue.stats().due()).isEqualTo(1);
    assertThat(queue.claim(MINUTE).orElseThrow().ack()).isTrue();
    queue.addBatch(anyIds(3));
    assertThat(queue.remove(anyIds(1))).isEqualTo(1);
    assertThat(queue.clear()).isEqualTo(2);
    queue.delete();
    assertThat(errors).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void hintsNeedFourMoreCommandsAndTheChannelsUnderThePrefix(int shards) throws Exception {
    String commands = justThese("eval evalsha " + IN_SCRIPTS + " " + FOR_HINTS);
    assertHintsWork(userWith("~app:* resetchannels &app:* " + commands), shards);
  }

  private void assertHintsWork(RedisClient redis, int shards) throws Exception {
    DelayQueue.Builder builder = on(redis, QUEUE).shards(shards).maxPollInterval(HOUR);
    try (DelayQueue consumer = builder.build()) {
      Future<Batch> take = waitingTake(consumer);
      awaitListening(shards);
      open(builder).add("hinted");
      assertThat(idsOf(take)).containsExactly("hinted");
    }
    assertThat(libraryThreads()).isEmpty();
  }

  @Test
  void aPasswordWorks() throws Exception {
    use(RedisProcess.start("--requirepass", "secret"));
    assertHintsWork(redis(), 1);
    assertEverythingWorks(realTime());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aWrongOrMissingPasswordSurfacesAtOnce(int shards) {
    use(RedisProcess.start("--requirepass", "secret"));
    RedisClient wrong = closing(server().client(server().clientConfig().password("no").build()));
    assertEveryCallFails(open(on(wrong).shards(shards)), "WRONGPASS");
    RedisClient none = closing(RedisClient.builder().hostAndPort(server().address()).build());
    assertEveryCallFails(open(on(none).shards(shards)), "NOAUTH|unauthenticated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"~* +@all -evalsha", "~* +@all -time", "~other:* +@all"})
  void aDeniedCommandOrKeySurfacesAtOnce(String rules) {
    assertEveryCallFails(open(on(userWith(rules))), "NOPERM|ACL|can't run this command");
  }

  @Test
  void aDenialIsNotMistakenForPassingTroubleByTheKeyThatItQuotes() {
    assertEveryCallFails(open(on(userWith("~other:* +@all"), "our BUSY hashslot")), ": NOPERM");
  }

  @Test
  void aKeyOfTheWrongTypeSurfacesAtOnce() {
    redis().set(name, "text");
    assertThatThrownBy(queue()::takeBatch)
        .isInstanceOf(DelayQueueException.class)
        .hasMessageContainingAll(name, "WRONGTYPE");
  }

  @Test
  void aChangedPasswordEndsEveryWaitingTake() {
    DelayQueue queue = open(on(userWith("~* allchannels +@all")));
    List<Future<Batch>> takes = List.of(waitingTake(queue), waitingTake(queue), waitingTake(queue));
    administer(admin -> admin.aclSetUser("app", "resetpass", ">changed"));
    killConnections(ClientType.NORMAL);
    assertThat(takes)
        .allSatisfy(take -> assertThat(failureOf(take)).hasMessageContaining("WRONGPASS"));
  }

  @Test
  void aWorkerReportsADenialAndGoesOnOnceItIsLifted() {
    DelayQueue queue = open(on(userWith("~* +@all -evalsha")));
    List<String> errors = errorsOf(queue);
    open(realTime()).add("a");
    queue.worker(this::record).start();
    eventually().until(() -> errors.stream().anyMatch(error -> error.contains("NOPERM")));
    administer(admin -> admin.aclSetUser("app", "+evalsha"));
    eventually().untilAsserted(() -> assertThat(handled).containsExactly("a"));
  }

  @Test
  void aClosedClientSurfacesAtOnce() {
    DelayQueue queue = open(realTime());
    redis().close();
    assertEveryCallFails(queue, "client cannot be used");
  }

  @Test
  void tlsWorks() throws Exception {
    use(RedisProcess.startTls());
    assertHintsWork(redis(), 1);
    assertEverythingWorks(realTime());
  }

  @Test
  void anUntrustedCertificateSurfacesAtOnce() {
    use(RedisProcess.startTls());
    RedisClient wary =
        closing(
            server()
                .client(server().clientConfig().sslOptions(SslOptions.builder().build()).build()));
    assertEveryCallFails(open(on(wary)), "certification path");
  }
}
