package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.RedisLock;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A script has run but its reply is lost: the repeat gives the first answer, or the call throws.
 */
class LostReplyTest extends OwnServerCase {
  private FaultProxy proxy;
  private DelayQueue.Builder builder;
  private DelayQueue queue;

  /** The same queue, not through the proxy. */
  private DelayQueue direct;

  @BeforeEach
  void addSixIdsBehindAProxy() {
    // Otherwise the reply that is lost would be a NOSCRIPT.
    for (Script script : Script.values()) {
      administer(admin -> admin.scriptLoad(script.text().source(QueueKind.ORDINARY)));
    }
    direct = open(stepped().batchSize(2));
    List.of("a", "b", "c", "d", "e", "f").forEach(id -> direct.add(item(id, id + "!")));
    proxy = closing(FaultProxy.start(server().address()));
    builder = on(through(proxy, Duration.ofMillis(600))).clock(testTime).batchSize(2);
    queue = open(builder);
  }

  private <T> T losingTheReply(Callable<T> call) throws Exception {
    int before = proxy.droppedReplies();
    proxy.dropNextReplies(1);
    T answer = call.call();
    assertThat(proxy.droppedReplies()).isEqualTo(before + 1);
    return answer;
  }

  private void assertTrueLosingTheReply(Callable<Boolean> call) throws Exception {
    boolean answer = losingTheReply(call);
    assertThat(answer).isTrue();
  }

  private void failsWithEveryReplyLost(Callable<?> call) {
    proxy.dropNextReplies(Integer.MAX_VALUE);
    assertThatThrownBy(call::call).isInstanceOf(DelayQueueException.class);
    assertThat(proxy.droppedReplies()).isGreaterThan(1);
    proxy.dropNextReplies(0);
  }

  @Test
  void aPollGivesItsFirstBatchAgain() throws Exception {
    Batch batch = losingTheReply(queue::pollBatch);
    assertThat(batch.messages()).extracting(Message::text).containsExactly("a!", "b!");
    assertThat(drainIds(direct)).containsExactly("c", "d", "e", "f");
  }

  @Test
  void aTakeGivesItsFirstBatchAgain() throws Exception {
    assertThat(losingTheReply(queue::takeBatch).ids()).containsExactly("a", "b");
    assertThat(direct.size()).isEqualTo(4);
  }

  @Test
  void aPollThatIsNeverAnsweredThrowsAndTakesOneBatch() {
    failsWithEveryReplyLost(queue::pollBatch);
    assertThat(drainIds(queue)).containsExactly("c", "d", "e", "f");
  }

  @Test
  void aClaimGivesItsFirstLeaseAgain() throws Exception {
    Lease lease = losingTheReply(() -> claim(queue));
    assertThat(lease.batch().ids()).containsExactly("a", "b");
    assertThat(lease.batch().messages()).extracting(Message::attempt).containsOnly(1);
    assertThat(direct.sizeInFlight()).isEqualTo(2);
    assertThat(lease.ack()).isTrue();
    assertThat(direct.size()).isEqualTo(4);
  }

  @Test
  void aClaimThatIsNeverAnsweredLosesNothing() {
    failsWithEveryReplyLost(() -> claim(queue));
    assertThat(direct.sizeInFlight()).isEqualTo(2);
    advance(LEASE);
    assertThat(drain(direct))
        .extracting(Message::text)
        .containsExactlyInAnyOrder("a!", "b!", "c!", "d!", "e!", "f!");
  }

  @Test
  void anAckStillSaysThatItHeldTheLease() throws Exception {
    Lease whole = claim(queue);
    Lease part = claim(queue);
    assertTrueLosingTheReply(whole::ack);
    assertTrueLosingTheReply(() -> part.ack("c"));
    assertThat(direct.sizeInFlight()).isEqualTo(1);
  }

  @Test
  void anAckThatThrewIsSafeToRepeat() throws Exception {
    Lease lease = claim(queue);
    failsWithEveryReplyLost(lease::ack);
    direct.add("a", HOUR.negated());
    Lease next = claim(direct);
    assertThat(next.batch().ids()).contains("a");
    assertThat(lease.ack()).isFalse();
    assertThat(direct.sizeInFlight()).isEqualTo(2);
    assertThat(next.ack()).isTrue();
  }

  @Test
  void aRetryCountsOneAttempt() throws Exception {
    Lease lease = claim(queue);
    assertTrueLosingTheReply(() -> lease.retry(MINUTE));
    Message back = direct.find("a").orElseThrow();
    assertThat(back.attempt()).isEqualTo(2);
    assertThat(back.dueAt()).isEqualTo(START.plus(MINUTE));
    assertThat(back.text()).isEqualTo("a!");
  }

  @Test
  void removeAndClearGiveTheirFirstCounts() throws Exception {
    int removed = losingTheReply(() -> queue.remove("a", "b", "absent"));
    assertThat(removed).isEqualTo(2);
    long cleared = losingTheReply(queue::clear);
    assertThat(cleared).isEqualTo(4);
  }

  @Test
  void aRepeatedRemoveSparesAnIdThatWasAddedMeanwhile() throws Exception {
    proxy.dropNextReplies(1);
    var removed = inBackground(() -> queue.remove("a"));
    eventually().until(() -> proxy.droppedReplies() == 1);
    assertThat(direct.add("a")).isTrue();
    assertThat(removed.get()).isEqualTo(1);
    assertThat(direct.contains("a")).isTrue();
  }

  @Test
  void anAddIsAppliedOnce() throws Exception {
    losingTheReply(() -> queue.add(item("g", "g!")));
    assertThat(direct.size()).isEqualTo(7);
    assertThat(direct.find("g").orElseThrow().text()).isEqualTo("g!");
  }

  @Test
  void theLockIsStillGrantedAndStillReleased() throws Exception {
    RedisLock.Handle held = losingTheReply(() -> queue.lock().tryAcquire()).orElseThrow();
    assertThat(direct.lock().tryAcquire()).isEmpty();
    assertTrueLosingTheReply(held::release);
    assertThat(direct.lock().tryAcquire()).isPresent();
  }

  @Test
  void aWaitForTheLockFindsTheGrantThatSeveralLostRepliesHid() throws Exception {
    proxy.dropNextReplies(3);
    RedisLock.Handle held = queue.lock().tryAcquire(Duration.ofSeconds(20)).orElseThrow();
    assertThat(proxy.droppedReplies()).isEqualTo(3);
    assertThat(held.release()).isTrue();
  }

  @Test
  void aRepeatedReleaseSparesTheNextHolder() throws Exception {
    RedisLock.Handle first = queue.lock().tryAcquire().orElseThrow();
    failsWithEveryReplyLost(first::release);
    RedisLock.Handle second = direct.lock().tryAcquire().orElseThrow();
    assertThat(first.release()).isFalse();
    assertThat(second.release()).isTrue();
  }

  @Test
  void aWorkerHandlesEachIdOnceAlthoughItsClaimAndItsAckAreLost() {
    proxy.dropNextReplies(1);
    open(builder.batchSize(6).reportWorkers(false))
        .worker(
            batch -> {
              record(batch);
              proxy.dropNextReplies(1);
            })
        .start();
    eventually().until(() -> proxy.droppedReplies() == 2);
    assertThat(direct.size() + direct.sizeInFlight()).isZero();
    assertThat(handled).containsExactly("a", "b", "c", "d", "e", "f");
  }

  @Test
  void aTakeThatRidesOutManyLostRepliesStillGivesItsFirstBatch() throws Exception {
    proxy.dropNextReplies(4);
    assertThat(queue.takeBatch().ids()).containsExactly("a", "b");
    assertThat(direct.size()).isEqualTo(4);
  }

  @Test
  void anAddThatIsSentAgainLeavesANewerPayloadAlone() throws Exception {
    proxy.dropNextReplies(1);
    Future<Boolean> resent = inBackground(() -> queue.add(item("x", "older")));
    eventually().until(() -> direct.contains("x"));
    direct.add(item("x", "newer"));
    assertThat(resent.get()).isTrue();
    assertThat(direct.find("x").orElseThrow().text()).isEqualTo("newer");
  }

  @Test
  void aLockWhoseGrantWasLostLastsItsFullTimeout() throws Exception {
    proxy.dropNextReplies(2);
    Future<RedisLock.Handle> held = inBackground(queue.lock()::acquire);
    eventually().until(() -> proxy.droppedReplies() > 0);
    advance(Duration.ofSeconds(9));
    closing(held.get());
    advance(Duration.ofSeconds(9));
    assertThat(direct.lock().tryAcquire()).isEmpty();
  }
}
