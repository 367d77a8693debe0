package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** A request is held up, its repeat is answered, and the first copy arrives after later calls. */
class LateCopyTest extends OwnServerCase {
  private FaultProxy proxy;
  private DelayQueue queue;

  /** The same queue, not through the proxy. */
  private DelayQueue direct;

  @BeforeEach
  void openBehindAProxy() {
    // Otherwise the request that is held would only meet a NOSCRIPT.
    for (Script script : Script.values()) {
      administer(admin -> admin.scriptLoad(script.text().source(QueueKind.ORDINARY)));
    }
    direct = queue();
    direct.add("stamp", HOUR);
    proxy = closing(FaultProxy.start(server().address()));
    queue = open(on(through(proxy, Duration.ofMillis(400))).clock(testTime));
  }

  private <T> T held(Callable<T> call) throws Exception {
    proxy.holdNextRequests(1);
    return call.call();
  }

  private void hold(Runnable call) {
    proxy.holdNextRequests(1);
    call.run();
  }

  private void deliver() throws InterruptedException {
    assertThat(proxy.deliverHeldRequests())
        .isNotEmpty()
        .allMatch(answer -> answer.startsWith("$") || answer.startsWith("-REFUSED"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"new", "pending", "async", "bulk", "payload", "stale"})
  void aCancelledIdStaysCancelled(String kind) throws Exception {
    if (kind.equals("pending") || kind.equals("stale")) {
      direct.add(Item.of("order-1").withVersion(2));
    }
    held(
        () ->
            switch (kind) {
              case "async" -> queue.addAsync(Item.of("order-1")).join();
              case "bulk" -> queue.addBatch(List.of("order-1", "stamp"));
              case "payload" -> queue.add(item("order-1", "x"));
              case "stale" -> queue.add(item("order-1", "x").withVersion(1));
              default -> queue.add("order-1");
            });
    assertThat(direct.cancel("order-1")).isTrue();
    deliver();
    assertThat(direct.contains("order-1")).isFalse();
  }

  @Test
  @SuppressWarnings("deprecation") // Applications have such clients.
  void aClientThatSendsAgainWithoutTellingIsCoveredToo() throws Exception {
    var provider =
        new PooledConnectionProvider(
            proxy.address(), server().clientConfig().timeoutMillis(400).build());
    UnifiedJedis retrying = closing(new UnifiedJedis(provider, 3, MINUTE));
    assertThat(held(() -> open(DelayQueue.builder(retrying, name)).add("order-1")).booleanValue())
        .isTrue();
    assertThat(direct.cancel("order-1")).isTrue();
    deliver();
    assertThat(direct.contains("order-1")).isFalse();
  }

  @Test
  void aPollThatFoundNothingTakesNothingLater() throws Exception {
    assertThat(held(queue::pollBatch).ids()).isEmpty();
    direct.add("a");
    deliver();
    assertThat(direct.contains("a")).isTrue();
  }

  @Test
  void aRescheduleThatFoundNothingMovesNothingLater() throws Exception {
    assertThat(held(() -> queue.reschedule("a", HOUR)).booleanValue()).isFalse();
    direct.add("a");
    deliver();
    assertThat(direct.find("a").orElseThrow().dueAt()).isEqualTo(START);
  }

  @Test
  void aPauseThatHasEndedDoesNotBeginAgain() throws Exception {
    hold(queue::pause);
    direct.resume();
    deliver();
    assertThat(direct.stats().isPaused()).isFalse();
  }

  @Test
  void aReleasedLockIsNotTakenAgain() throws Exception {
    assertThat(held(() -> queue.lock().tryAcquire()).orElseThrow().release()).isTrue();
    assertThat(direct.lock().tryAcquire().orElseThrow().release()).isTrue();
    deliver();
    assertThat(direct.lock().tryAcquire()).isPresent();
  }

  @Test
  void aMarkOutlivesADeleteOfTheQueue() throws Exception {
    held(() -> queue.add("order-1"));
    queue.delete();
    direct.add("new life");
    deliver();
    assertThat(drainIds(direct)).containsExactly("new life");
  }

  @Test
  void aFullServerStillAnswersARepeatThatNeedsNoMemory() throws Exception {
    administer(admin -> admin.configSet("maxmemory", "1"));
    assertThat(held(() -> queue.add("stamp")).booleanValue()).isFalse();
    assertThatThrownBy(() -> held(() -> queue.add("new"))).hasMessageContaining("maxmemory");
  }

  @Test
  void aCallThatIsSentOnceLeavesNoMark() {
    queue.add("a", HOUR);
    queue.add("a", HOUR);
    queue.pollBatch();
    queue.pause();
    queue.lock().tryAcquire().orElseThrow().release();
    assertThat(redis().keys("*receipt*")).isEmpty();
    assertThat(redis().keys("*holder:*")).isEmpty();
  }
}
