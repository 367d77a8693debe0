package io.github.delayqueue.internal.produce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Several writes on the wire, with a server or a client that is in some difficulty. */
class WriteChainFaultTest extends OwnServerCase {
  private static final int IDS = 2000;

  /** Adds each id twice, in neighbouring writes, and checks every result and every payload. */
  private void addTwiceEach(DelayQueue queue, IntConsumer beforeId) {
    List<String> ids = anyIds(IDS + 20);
    List<CompletableFuture<Boolean>> firsts = new ArrayList<>();
    List<CompletableFuture<Boolean>> seconds = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      beforeId.accept(i);
      if (i < IDS) {
        firsts.add(queue.addAsync(item(ids.get(i), "first")));
      }
      if (i >= 20) {
        seconds.add(queue.addAsync(item(ids.get(i - 20), "second")));
      }
    }
    assertThat(firsts).allMatch(CompletableFuture::join);
    assertThat(seconds).noneMatch(CompletableFuture::join);
    assertThat(drain(open(realTime())))
        .hasSize(IDS)
        .allMatch(message -> message.text().equals("second"));
  }

  @Test
  void aWriteThatIsSentAgainAfterLaterOnesHaveAppliedOverwritesNone() {
    FaultProxy proxy = closing(FaultProxy.start(server().address()));
    DelayQueue queue = open(on(through(proxy, Duration.ofMillis(500))).writeBatchSize(40));
    queue.add(item("loads the script", "x"));
    queue.clear();
    addTwiceEach(
        queue,
        i -> {
          if (i == IDS / 2) {
            eventually().until(() -> open(realTime()).size() > 100);
          } else if (i == IDS / 2 + 200) {
            proxy.dropNextReplies(1);
          }
        });
    assertThat(proxy.droppedReplies()).isOne();
  }

  @Test
  void orderHoldsWhileTheServerKeepsForgettingItsScripts() {
    addTwiceEach(
        open(realTime().writeBatchSize(40)),
        i -> {
          if (i % 100 == 0) {
            administer(Jedis::scriptFlush);
          }
        });
  }

  @Test
  void aPoolOfTwoIsEnoughBesideASubscription() {
    DelayQueue queue = open(on(poolOf(2)).writeBatchSize(40).offset(HOUR));
    var unused = waitingTake(queue);
    eventually().until(() -> subscriptions() == 1);
    addTwiceEach(queue, i -> {});
  }

  @Test
  void aFullServerStillTakesRepeatsThatNeedNoMemory() {
    DelayQueue queue = open(realTime().writeBatchSize(40));
    queue.addBatch(anyIds(400));
    administer(admin -> admin.configSet("maxmemory", "1"));
    assertThat(anyIds(400).stream().map(id -> queue.addAsync(Item.of(id))).toList())
        .noneMatch(CompletableFuture::join);
  }

  @Test
  void whatKeepsTheOrderExpiresAndIsDeletedWithTheQueue() {
    DelayQueue queue = open(realTime().writeBatchSize(40));
    for (int i = 0; i < 5; i++) {
      queue.addBatch(anyIds(400));
    }
    assertThat(redis().keys("*:receipt:*")).singleElement().matches(key -> redis().pttl(key) > 0);
    queue.delete();
    assertThat(redis().keys("*")).isEmpty();
  }
}
