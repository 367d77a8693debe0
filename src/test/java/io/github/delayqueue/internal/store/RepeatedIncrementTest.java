package io.github.delayqueue.internal.store;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.JedisGateway;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.RedisClient;

/** An increment counts once, however many copies of its request reach Redis, and in any order. */
class RepeatedIncrementTest extends OwnServerCase {
  private static final Item VIEW = Item.of("a").increment("views", 1);

  private FaultProxy proxy;
  private RedisClient behindProxy;

  /** The queue, not through the proxy. */
  private DelayQueue direct;

  @BeforeEach
  void countOneView() {
    // This also loads the script, so that the fault does not meet a NOSCRIPT.
    direct = open(realTime().counters());
    direct.add(VIEW);
    proxy = closing(FaultProxy.start(server().address()));
    behindProxy = through(proxy, Duration.ofMillis(400));
  }

  private long views() {
    return direct.latest("a").orElseThrow().increments().get("views");
  }

  /** Adds 100 views, and waits for the answer. */
  private void add(String way) {
    DelayQueue.Builder builder = on(behindProxy).counters().writeBatchSize(10);
    DelayQueue queue =
        open(way.equals("window") ? builder.mergeWindow(Duration.ofMillis(50)) : builder);
    List<Item> views = Collections.nCopies(100, VIEW);
    switch (way) {
      case "blocking" -> views.forEach(queue::add);
      case "bulk" -> queue.addAll(views);
      default -> views.stream().map(queue::addAsync).toList().forEach(CompletableFuture::join);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"blocking", "async", "bulk", "window"})
  void anAddWhoseReplyIsLostCountsOnce(String way) {
    proxy.dropNextReplies(1);
    add(way);

    assertThat(proxy.droppedReplies()).isEqualTo(1);
    assertThat(views()).isEqualTo(101);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blocking", "async", "bulk", "window"})
  void aFirstCopyThatArrivesAfterTheAckCountsNothing(String way) throws Exception {
    proxy.holdNextRequests(1);
    add(way);
    Lease lease = claim(direct);
    lease.ack();

    assertThat(proxy.deliverHeldRequests())
        .singleElement()
        .matches(answer -> answer.startsWith("$") || answer.startsWith("-REFUSED"));
    assertThat(only(lease.batch()).increments()).containsEntry("views", 101L);
    assertThat(direct.latest("a")).isEmpty();
  }

  @Test
  void anAddThatThrewCountsOnceAlthoughEveryCopyArrives() throws Exception {
    proxy.holdNextRequests(Integer.MAX_VALUE);
    assertThatThrownBy(() -> add("blocking")).isInstanceOf(DelayQueueException.class);

    assertThat(proxy.deliverHeldRequests()).hasSizeGreaterThan(1);
    assertThat(views()).isEqualTo(2);
  }

  @Test
  void aMergeWindowDoesNotMergeLaterAddsIntoAWriteThatMayHaveBeenApplied() {
    DelayQueue queue = open(on(behindProxy).counters().mergeWindow(MS));
    proxy.dropNextReplies(Integer.MAX_VALUE);
    CompletableFuture<Boolean> first = queue.addAsync(VIEW);
    eventually().until(() -> proxy.droppedReplies() > 0);
    CompletableFuture<Boolean> later = queue.addAsync(VIEW);
    // A call that is not from a merge window gives up after about three tries.
    eventually().until(() -> proxy.droppedReplies() > 5);
    proxy.dropNextReplies(0);

    CompletableFuture.allOf(first, later).join();
    assertThat(views()).isEqualTo(3);
  }

  @Test
  void anAddIsStillSentAgainAfter89Seconds() {
    addWhileAReplyIsLostFor(89);

    assertThat(views()).isEqualTo(2);
  }

  @Test
  void anAddIsNotSentAgainAfter90Seconds() {
    long before = server().calls("evalsha");

    assertThatThrownBy(() -> addWhileAReplyIsLostFor(91))
        .isInstanceOfSatisfying(
            DelayQueueException.class, e -> assertThat(e.isTransient()).isFalse())
        .hasMessageContainingAll("90 seconds", "may have been counted");

    assertThat(server().calls("evalsha") - before).isEqualTo(1);
    assertThat(views()).isEqualTo(2);
  }

  /** The client's clock jumps ahead when the reply is lost. */
  private void addWhileAReplyIsLostFor(long seconds) {
    Settings settings = new Settings();
    settings.counters = true;
    ScriptRunner runner = new ScriptRunner(new JedisGateway(behindProxy, name), name);
    ShardScripts scripts =
        new ShardScripts(
            runner,
            settings,
            lostKey -> {},
            name,
            keys(),
            hint -> {},
            () -> proxy.droppedReplies() * SECONDS.toNanos(seconds));
    Addition view =
        Addition.of("a")
            .withIncrements(Increments.NONE.plus("views", 1))
            .withTime(new DueTime(0, DueTime.Kind.QUEUE_DELAY));
    proxy.dropNextReplies(1);
    scripts.runInTurn(
        Script.ADD, args -> AddEncoding.general(List.of(view), settings, args), Turn.ALONE);
    assertThat(proxy.droppedReplies()).isEqualTo(1);
  }
}
