package io.github.delayqueue.internal.jedis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.support.CapturedLog;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.MovingHost;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.csc.Cache;
import redis.clients.jedis.csc.DefaultCache;

/**
 * Wake-up hints. Consumers here look once an hour unless a test says otherwise, and producers have
 * a client of their own, so an id that arrives was hinted through Redis.
 */
class HintTest extends OwnServerCase {
  private static final Duration SOON = Duration.ofMillis(100);

  private RedisClient newClient() {
    return closing(server().client());
  }

  private DelayQueue consumer(DelayQueue.Builder builder) {
    return open(builder.maxPollInterval(HOUR));
  }

  private void assertWakes(DelayQueue consumer, int subscriptions) throws Exception {
    Future<Batch> take = waitingTake(consumer);
    awaitListening(subscriptions);
    open(on(redis(), consumer.name())).add("a");
    assertThat(idsOf(take)).containsExactly("a");
  }

  /** Holds every idle connection at once, so that each one is asked. */
  private static void assertPoolIsClean(RedisClient redis) {
    List<AbstractPipeline> pipelines = new ArrayList<>();
    try {
      do {
        AbstractPipeline pipeline = redis.pipelined();
        pipelines.add(pipeline);
        String value = "value " + pipelines.size();
        var written = pipeline.set("own", value);
        var read = pipeline.get("own");
        pipeline.sync();
        assertThat(List.of(written.get(), read.get())).containsExactly("OK", value);
      } while (redis.getPool().getNumIdle() > 0);
    } finally {
      pipelines.forEach(AbstractPipeline::close);
    }
  }

  /** Listens as a queue does, with a callback of the test's, until the result is closed. */
  private AutoCloseable listen(RedisClient redis, String channel, LongConsumer onHint) {
    AtomicBoolean wanted = new AtomicBoolean(true);
    HintSubscriber subscriber =
        new HintSubscriber() {
          @Override
          public List<String> channels() {
            return List.of(channel);
          }

          @Override
          public boolean wantsHints() {
            return wanted.get();
          }

          @Override
          public void hint(int shard, long micros) {
            onHint.accept(micros);
          }
        };
    RedisGateway gateway = new JedisGateway(redis, "test");
    gateway.subscribe(subscriber);
    return closing(
        () -> {
          wanted.set(false);
          gateway.dropUnwantedSubscription(Deadline.after(MINUTE));
        });
  }

  @ParameterizedTest
  @EnumSource(RedisProtocol.class)
  void aNewHeadArrivesWhenItIsDue(RedisProtocol protocol) throws Exception {
    DelayQueue producer = open(realTime());
    producer.add("later", HOUR);
    RedisClient redis =
        closing(server().client(server().clientConfig().protocol(protocol).build()));
    Future<Batch> take = waitingTake(consumer(on(redis)));
    awaitListening(1);
    producer.add("head", SOON);
    assertThat(idsOf(take)).containsExactly("head");
    assertThat(only(take.get()).dueAt()).isBeforeOrEqualTo(Instant.now());
  }

  @Test
  void eachViewWakesByItsOwnOffset() throws Exception {
    DelayQueue consumer = consumer(on(newClient()));
    Future<Batch> onTime = waitingTake(consumer);
    Future<Batch> early = waitingTake(consumer.withOffset(HOUR.negated()));
    awaitListening(1);
    open(realTime()).add("a", HOUR.plus(SOON));
    assertThat(idsOf(early)).containsExactly("a");
    assertThat(onTime).isNotDone();
  }

  @Test
  void everyShardWakesAWorker() {
    consumer(on(newClient()).shards(4)).worker(this::record).start();
    DelayQueue producer = open(realTime().shards(4));
    awaitListening(4);
    for (String id : anyIds(16)) {
      producer.add(id);
      eventually().until(() -> handled.contains(id));
    }
    assertThat(handled).isEqualTo(anyIds(16));
  }

  @Test
  void resumeWakesConsumers() throws Exception {
    DelayQueue operator = open(realTime());
    operator.pause();
    operator.add("a");
    Future<Batch> take = waitingTake(consumer(on(newClient())));
    awaitListening(1);
    assertThat(take).isNotDone();
    operator.resume();
    assertThat(idsOf(take)).containsExactly("a");
  }

  @Test
  void anyMessageOnTheChannelPromptsALook() throws Exception {
    Future<Batch> take = waitingTake(consumer(on(newClient())));
    awaitListening(1);
    redis().zadd(name, 1, "bare");
    assertThatThrownBy(() -> take.get(300, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    redis().publish(keys().channel(), "look");
    assertThat(idsOf(take)).containsExactly("bare");
  }

  @Test
  void aQueueThatJoinsALiveSubscriptionLooksForWhatItMissed() {
    RedisClient redis = newClient();
    AtomicInteger first = new AtomicInteger();
    listen(redis, "shared", micros -> first.incrementAndGet());
    eventually().until(() -> first.get() > 0);
    AtomicBoolean told = new AtomicBoolean();
    listen(redis, "shared", micros -> told.set(micros == HintSubscriber.LOOK_NOW));
    eventually().atMost(Duration.ofSeconds(10)).untilTrue(told);
  }

  @Test
  void allWaitersShareTwoThreadsAndOneConnectionOutsideThePool() throws Exception {
    RedisClient redis = poolOf(1);
    List<DelayQueue> queues = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      queues.add(consumer(on(redis, name + i).shards(3).reportWorkers(false)));
      queues.get(i).worker(this::record).threads(4).start();
    }
    awaitListening(15);
    assertThat(redis.getPool().getNumActive()).isZero();
    assertThat(libraryThreads()).filteredOn(thread -> thread.getName().contains("hint")).hasSize(2);
    administer(admin -> assertThat(admin.clientList(ClientType.PUBSUB).lines()).hasSize(1));

    for (DelayQueue queue : queues) {
      assertThat(queue.addBatch(anyIds(10))).isEqualTo(10);
      open(on(redis(), queue.name()).shards(3)).add("hinted", SOON);
    }
    eventually().untilAsserted(() -> assertThat(handled).hasSize(55));
  }

  @Test
  void aProducerTakesNoConnectionForHints() {
    DelayQueue producer = open(realTime());
    producer.add("a");
    assertThat(producer.pollBatch()).hasSize(1);
    assertThat(libraryThreads()).isEmpty();
    assertThat(redis().getPool().getNumActive()).isZero();
  }

  @Test
  void aPoolOfOneServesAddsAndHasHints() throws Exception {
    RedisClient redis = poolOf(1);
    DelayQueue queue = consumer(on(redis));
    assertWakes(queue, 1);
    assertThat(queue.add("later", HOUR)).isTrue();
    queue.close();
    assertThat(redis.getPool().getCreatedCount()).isEqualTo(1);
    assertThat(redis.getPool().getDestroyedCount()).isZero();
  }

  @Test
  void hintsWorkWithAClientSideCacheAndLeaveItsEntries() throws Exception {
    // Without its compatibility mode, Jedis refuses a cache on a server before Redis 7.4.
    Cache cache =
        new DefaultCache(10) {
          @Override
          public boolean compatibilityMode() {
            return true;
          }
        };
    RedisClient redis =
        closing(
            RedisClient.builder()
                .hostAndPort(server().address())
                .clientConfig(server().clientConfig().resp3().build())
                .cache(cache)
                .build());
    redis.set("own", "value");
    redis.get("own");
    DelayQueue consumer = consumer(on(redis));

    assertWakes(consumer, 1);
    consumer.close();

    eventually().until(() -> subscriptions() == 0);
    assertThat(cache.getSize()).isEqualTo(1);
  }

  @Test
  void aNormalCloseLogsNoStackTrace() throws Exception {
    CapturedLog log = closing(new CapturedLog());
    DelayQueue consumer = consumer(on(newClient()));
    consumer.worker(this::record).start();
    awaitListening(1);
    consumer.close();
    assertThat(log.linesWithAStackTrace()).isEmpty();
  }

  @Test
  void aClientThatIsClosedBeforeItsQueueKeepsNoSubscription() throws Exception {
    CapturedLog log = closing(new CapturedLog());
    RedisClient redis = newClient();
    assertWakes(consumer(on(redis)), 1);
    redis.close();
    eventually().until(() -> subscriptions() == 0);
    assertThat(log.linesWithAStackTrace()).isEmpty();
  }

  @Test
  void withHintsOffDeliveryGoesOnByPolling() throws Exception {
    Future<Batch> take =
        waitingTake(open(on(newClient()).wakeUpHints(false).maxPollInterval(SOON)));
    open(realTime().wakeUpHints(false)).add("a", SOON);
    assertThat(idsOf(take)).containsExactly("a");
    assertThat(server().calls("subscribe") + server().calls("publish")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"resetchannels +@all", "allchannels +@all -@pubsub"})
  void withHintsDeniedDeliveryGoesOnByPollingAndHoldsNoConnection(String rules) throws Exception {
    RedisClient redis = userWith("~* " + rules);
    Future<Batch> take = waitingTake(open(on(redis).maxPollInterval(SOON)));
    eventually().until(() -> !server().info("errorstat_NOPERM").isEmpty());
    open(on(redis)).add("a");
    assertThat(idsOf(take)).containsExactly("a");
    eventually().until(() -> redis.getPool().getNumActive() == 0);
    Jedis admin = closing(server().admin());
    eventually().until(() -> !admin.clientList().contains("cmd=subscribe"));
    assertPoolIsClean(redis);
  }

  @Test
  void aDeniedChannelCostsAnotherQueueNothing() throws Exception {
    RedisClient redis = userWith("~* +@all resetchannels &{open}:*");
    Future<Batch> denied = waitingTake(consumer(on(redis, "denied")));
    eventually().until(() -> !server().info("errorstat_NOPERM").isEmpty());
    DelayQueue allowed = consumer(on(redis, "open"));
    assertWakes(allowed, 1);

    Future<Batch> deniedLater = waitingTake(consumer(on(redis, "denied later")));
    assertWakes(allowed, 1);
    assertThat(List.of(denied, deniedLater)).noneMatch(Future::isDone);
  }

  @Test
  void aQueueThatStartsToWaitWhileAnotherIsBeingDeniedGetsItsHints() throws Exception {
    RedisClient redis = userWith("~* +@all resetchannels &open");
    // The second queue arrives at every stage of the first one's refusal.
    for (int micros = 0; micros < 4000; micros += 200) {
      AutoCloseable denied = listen(redis, "denied", hint -> {});
      LockSupport.parkNanos(micros * 1000L);
      AutoCloseable allowed = listen(redis, "open", hint -> {});
      eventually().atMost(Duration.ofSeconds(10)).until(() -> subscriptions() == 1);
      allowed.close();
      denied.close();
      eventually().until(() -> subscriptions() == 0);
    }
  }

  @Test
  void hintsResumeAfterTheLinkIsKilled() throws Exception {
    DelayQueue consumer = consumer(on(newClient()));
    Future<Batch> take = waitingTake(consumer);
    awaitListening(1);
    killConnections(ClientType.PUBSUB);
    open(realTime()).add("unheard");
    assertThat(idsOf(take)).containsExactly("unheard");
    assertWakes(consumer, 1);
  }

  @Test
  @Tag("slow")
  void hintsResumeAfterTheLinkGoesHalfOpen() throws Exception {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    DelayQueue consumer = consumer(on(through(proxy, SECOND)));
    Future<Batch> take = waitingTake(consumer);
    awaitListening(1);
    proxy.swallow(true);
    proxy.swallow(false);
    open(realTime()).add("unheard");
    assertThat(idsOf(take)).containsExactly("unheard");
    // The server still counts the dead link.
    assertWakes(consumer, 2);
  }

  @ParameterizedTest
  @EnumSource(RedisProtocol.class)
  @Tag("slow")
  void aQuietLinkIsKept(RedisProtocol protocol) throws Exception {
    RedisClient redis =
        closing(server().client(server().clientConfig().protocol(protocol).build()));
    DelayQueue consumer = consumer(on(redis));
    assertWakes(consumer, 1);
    Thread.sleep(3 * Subscription.PING_MILLIS);
    assertWakes(consumer, 1);
    assertThat(server().calls("subscribe")).isEqualTo(1);
  }

  @Test
  void aBusyServerIsNotTakenForOneThatDeniesHints() throws Exception {
    use(RedisProcess.start("--lua-time-limit", "100"));
    MovingHost host = new MovingHost(server());
    RedisClient redis = closing(host.client());
    assertPoolIsClean(redis);
    int connections = host.lookups();
    AutoCloseable busy = busyScript();
    listen(redis, "channel", micros -> {});
    eventually().atMost(Duration.ofSeconds(10)).until(() -> host.lookups() >= connections + 2);
    busy.close();
    eventually().atMost(Duration.ofSeconds(10)).until(() -> subscriptions() == 1);
  }

  @Test
  void interruptingTheListenerHarmsNeitherThePoolNorHints() throws Exception {
    RedisClient redis = newClient();
    DelayQueue consumer = consumer(on(redis));
    assertWakes(consumer, 1);
    assertThat(libraryThreads()).isNotEmpty();
    libraryThreads().forEach(Thread::interrupt);
    redis().publish(keys().channel(), "look");
    eventually().until(() -> server().calls("subscribe") == 2);
    assertPoolIsClean(redis);
    assertWakes(consumer, 1);
  }

  @Test
  void aCallbackThatThrowsHarmsNeitherThePoolNorHints() throws Exception {
    RedisClient redis = newClient();
    CountDownLatch heard = new CountDownLatch(1);
    listen(
        redis,
        "channel",
        micros -> {
          if (micros == 1) {
            throw new IllegalStateException("from a callback");
          } else if (micros == 2) {
            heard.countDown();
          }
        });
    awaitListening(1);
    redis().publish("channel", "1");
    eventually()
        .until(
            () -> {
              redis().publish("channel", "2");
              assertPoolIsClean(redis);
              return heard.getCount() == 0;
            });
  }

  @Test
  void noPingReachesThePoolAfterASubscriptionHasEnded() throws Exception {
    RedisClient redis = userWith("~* +@all allchannels");
    assertWakes(consumer(on(redis)), 1);
    administer(admin -> admin.aclSetUser("app", "resetchannels"));
    killConnections(ClientType.PUBSUB);
    Deadline pingIsOverdue = Deadline.afterMillis(Subscription.PING_MILLIS + 1000);
    while (!pingIsOverdue.passed()) {
      assertPoolIsClean(redis);
      Thread.sleep(20);
    }
    assertThat(subscriptions()).isZero();
  }

  @Test
  void closeUnderAStreamOfHintsGivesTheConnectionUpAndLeavesNoThread() throws Exception {
    RedisClient redis = newClient();
    for (int round = 0; round < 10; round++) {
      DelayQueue consumer = consumer(on(redis));
      Future<Batch> take = waitingTake(consumer);
      eventually().until(() -> subscriptions() == 1);
      Future<?> hints =
          inBackground(
              () -> {
                while (redis().publish(keys().channel(), "3600000000") > 0) {
                  Threads.checkInterrupt();
                }
                return null;
              });
      consumer.close();
      assertThat(libraryThreads()).isEmpty();
      assertThat(failureOf(take)).isInstanceOf(IllegalStateException.class);
      assertThat(redis.getPool().getNumActive()).isZero();
      assertPoolIsClean(redis);
      hints.get();
    }
  }

  @Test
  void closeEndsAHalfOpenSubscription() {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    RedisClient redis = through(proxy, SECOND);
    DelayQueue consumer = consumer(on(redis));
    consumer.worker(this::record).start();
    // The next report is then far off, and the close has only its own to wait for.
    eventually().until(() -> redis().exists(companion("reported_workers")));
    awaitListening(1);
    proxy.swallow(true);
    consumer.close();
    assertThat(libraryThreads()).isEmpty();
    assertThat(redis.getPool().getNumActive()).isZero();
  }

  @Test
  void closingOneQueueLeavesAnotherItsHints() throws Exception {
    RedisClient redis = newClient();
    DelayQueue staying = consumer(on(redis, "staying"));
    DelayQueue leaving = consumer(on(redis, "leaving"));
    assertWakes(staying, 1);
    assertWakes(leaving, 2);
    leaving.close();
    assertWakes(staying, 1);
  }

  @Test
  void waitersOnAnIdleQueueShareOneLookAnInterval() {
    DelayQueue queue = open(realTime().maxPollInterval(SOON));
    List<Future<Batch>> takes = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      takes.add(waitingTake(queue));
    }
    eventually().until(() -> subscriptions() == 1);
    long start = System.nanoTime();
    long before = server().calls("evalsha");
    eventually().until(() -> server().calls("evalsha") >= before + 10);
    long looks = server().calls("evalsha") - before;
    long intervals = (System.nanoTime() - start) / SOON.toNanos();
    // One look at each end of the span, and the one that the subscription prompts.
    assertThat(looks).isLessThanOrEqualTo(intervals + 3);
    assertThat(takes).noneMatch(Future::isDone);
  }
}
