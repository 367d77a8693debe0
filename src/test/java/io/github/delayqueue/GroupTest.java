package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.support.Contract;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest extends Contract {
  private DelayQueue.Builder grouped() {
    return stepped().groupBy(':');
  }

  /** The ids of a group of the first shard. */
  private List<String> idsOf(String group, int count) {
    return IntStream.range(0, count).mapToObj(i -> id(group) + ":" + (1000 + i)).toList();
  }

  private static List<Lease> claimAll(DelayQueue queue) throws InterruptedException {
    List<Lease> leases = new ArrayList<>();
    for (Optional<Lease> next = queue.claim(NOW); next.isPresent(); next = queue.claim(NOW)) {
      leases.add(next.get());
    }
    return leases;
  }

  private static List<String> idsIn(List<Lease> leases) {
    return leases.stream().map(lease -> only(lease.batch()).id()).toList();
  }

  private List<String> groupKeys() {
    return Stream.of("group_ids", "group_turns", "group_held", "group_rates")
        .map(this::companion)
        .filter(key -> redis().pttl(key) == -1)
        .toList();
  }

  @Test
  void groupsTakeTurnsAndEachServesItsEarliestIdFirst() throws Exception {
    DelayQueue queue = open(grouped());
    List<String> big = idsOf("big", 5);
    List<String> small = idsOf("small", 2);
    queue.addBatch(big.subList(1, 5), START.minus(HOUR));
    queue.add(big.get(0), Instant.ofEpochMilli(-5));
    assertThat(only(claim(queue).batch()).id()).isEqualTo(big.get(0));
    queue.addBatch(small);
    queue.add(id("alone"));

    assertThat(idsIn(claimAll(queue)))
        .containsExactly(
            big.get(1),
            id("alone"),
            small.get(0),
            big.get(2),
            small.get(1),
            big.get(3),
            big.get(4));
  }

  @Test
  void aGroupGainsNoTurnByAddingIdsThatAreLongOverdue() throws Exception {
    DelayQueue queue = open(grouped());
    queue.addBatch(idsOf("b", 3));
    List<String> served = new ArrayList<>();
    for (String pushy : idsOf("a", 6)) {
      queue.add(pushy, START.minus(HOUR));
      served.add(only(claim(queue).batch()).id());
    }
    assertThat(served).containsAll(idsOf("b", 3));
  }

  @Test
  void aSeparatorMayBeAnyCharacterAndAllIdsOfAGroupShareALimit() throws Exception {
    for (char separator : "车%. ".toCharArray()) {
      DelayQueue queue = open(stepped().groupBy(separator).maxInFlightPerGroup(1));
      for (String group : List.of("", "a", "ab")) {
        queue.addBatch(anyIds(9).stream().map(id -> group + separator + id + separator).toList());
      }
      assertThat(claimAll(queue)).hasSize(3);
      queue.delete();
    }
  }

  @Test
  void everyEndOfAnAttemptFreesItsSlot() throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(2));
    queue.addBatch(idsOf("a", 30));
    claim(queue).extend(HOUR);
    List<Consumer<Lease>> endings =
        List.of(
            Lease::ack,
            Lease::release,
            lease -> lease.retry(HOUR),
            lease -> lease.retry(new SnoozeException(HOUR)),
            lease -> lease.fail(new IOException()),
            lease -> advance(LEASE),
            lease -> {
              queue.add(only(lease.batch()).id(), HOUR.multipliedBy(2));
              lease.retry(HOUR);
            },
            lease -> {
              queue.remove(lease.batch().ids());
              lease.retry();
            });
    for (Consumer<Lease> ending : endings) {
      List<Lease> leases = claimAll(queue);
      assertThat(leases).hasSize(1);
      ending.accept(leases.get(0));
    }
    assertThat(claimAll(queue)).hasSize(1);
  }

  @Test
  void aHolderKeepsItsSlotThroughRemoveAndClear() throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(1));
    List<String> ids = idsOf("a", 3);
    queue.addBatch(ids);
    Lease held = claim(queue);

    queue.remove(ids.get(0));
    assertThat(queue.claim(NOW)).isEmpty();
    queue.clear();
    queue.add(ids.get(2));
    assertThat(queue.claim(NOW)).isEmpty();
    held.retry();
    assertThat(idsIn(claimAll(queue))).containsExactly(ids.get(2));
  }

  @Test
  void anIdThatWaitsForItsLimitIsPendingAndDue() throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(1));
    List<String> ids = idsOf("a", 4);
    queue.addBatch(ids);
    Lease held = claim(queue);
    advance(SECOND);
    assertThat(queue.claim(NOW)).isEmpty();

    assertThat(queue.sizeDue()).isEqualTo(3);
    assertThat(queue.cancel(ids.get(1))).isTrue();
    assertThat(queue.reschedule(ids.get(2), HOUR)).isTrue();
    held.ack();
    Message next = only(claim(queue).batch());
    assertThat(List.of(next.id(), next.dueAt(), next.attempt()))
        .isEqualTo(List.of(ids.get(3), START, 1));
  }

  @Test
  void aGroupsRateHasASmallBurstAndHoldsNoOtherGroupBack() throws Exception {
    DelayQueue queue = open(grouped().rateLimitPerGroup(20));
    queue.addBatch(idsOf("a", 100));
    assertThat(claimAll(queue)).hasSize(2);
    queue.addBatch(idsOf("b", 1));
    assertThat(idsIn(claimAll(queue))).isEqualTo(idsOf("b", 1));

    int served = 0;
    for (int step = 0; step < 100; step++) {
      advance(MS.multipliedBy(10));
      served += claimAll(queue).size();
    }
    assertThat(served).isEqualTo(20);
  }

  @Test
  void aGroupThatEmptiesKeepsItsRate() throws Exception {
    DelayQueue queue = open(grouped().rateLimitPerGroup(1).rateLimit(1000));
    List<String> ids = idsOf("a", 2);
    queue.add(ids.get(0));
    claim(queue).ack();
    queue.add(ids.get(1));

    advance(SECOND.minus(MS));
    assertThat(queue.claim(NOW)).isEmpty();
    advance(MS);
    claim(queue).ack();
    assertThat(groupKeys()).isEmpty();
  }

  @Test
  void aGroupWithNothingInTheQueueLeavesNothing() throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(1).onRepeat(RepeatPolicy.restartDelay()));
    List<String> ids = idsOf("a", 3);
    for (int i = 0; i < 3; i++) {
      advance(SECOND);
      queue.addBatch(ids);
    }
    assertThat(redis().zcard(companion("group_ids"))).isEqualTo(3);
    Lease held = claim(queue);
    queue.remove(ids.get(1));
    queue.reschedule(ids.get(2), HOUR);
    queue.cancel(ids.get(2));
    held.ack();

    assertThat(groupKeys()).isEmpty();
  }

  @Test
  void onlyTheTimeThatIdsWaitForAConsumerIsOverdue() throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(1).leaseTime(HOUR.multipliedBy(9)));
    queue.addBatch(idsOf("a", 3));
    advance(HOUR);
    assertThat(queue.stats().overdue()).isEqualTo(HOUR);

    Lease held = claim(queue);
    advance(MINUTE);
    assertThat(queue.stats().overdue()).isZero();
    assertThat(queue.claim(NOW)).isEmpty();
    held.ack();
    advance(SECOND);
    assertThat(queue.stats().overdue()).isEqualTo(SECOND);
  }

  @ParameterizedTest
  @ValueSource(strings = {"group_ids", "group_turns", "group_held", "flight", "leases"})
  void aLostKeyStrandsNoPendingId(String lost) throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(1));
    queue.addBatch(idsOf("a", 3));
    queue.addBatch(idsOf("b", 3));
    claim(queue);
    redis().del(companion(lost));
    advance(LEASE);

    for (List<Lease> leases = claimAll(queue); !leases.isEmpty(); leases = claimAll(queue)) {
      leases.forEach(Lease::ack);
    }
    assertThat(queue.size() + queue.sizeInFlight()).isZero();
  }

  @Test
  void aHungTenantHoldsOnlyItsLimitOfThreads() throws Exception {
    DelayQueue queue = open(realTime().groupBy(':').maxInFlightPerGroup(4));
    queue.addBatch(idsOf("big", 2000));
    AtomicInteger hung = new AtomicInteger();
    CountDownLatch proceed = new CountDownLatch(1);
    CountDownLatch small = new CountDownLatch(50);
    queue
        .taskWorker(
            task -> {
              if (task.id().startsWith("big")) {
                hung.incrementAndGet();
                proceed.await();
              } else {
                small.countDown();
              }
            })
        .threads(16)
        .start();
    IntStream.range(0, 50).forEach(i -> queue.add("small" + i % 10 + ":" + i));

    eventually().until(() -> small.getCount() == 0 && hung.get() >= 4);
    assertThat(hung).hasValue(4);
    proceed.countDown();
    awaitEmpty(queue);
    assertThat(hung).hasValue(2000);
  }

  @Test
  void aGroupAloneGetsEveryThread() {
    DelayQueue queue = open(realTime().groupBy(':'));
    queue.addBatch(idsOf("a", 24));
    CyclicBarrier all = new CyclicBarrier(12);
    queue.taskWorker(task -> all.await()).threads(12).start();

    awaitEmpty(queue);
    assertThat(queue.stats().lastError()).isEmpty();
  }

  @Test
  void aFreedSlotWakesAConsumerOfAnotherProcess() throws Exception {
    DelayQueue.Builder builder =
        realTime().groupBy(':').maxInFlightPerGroup(1).maxPollInterval(HOUR).leaseTime(HOUR);
    DelayQueue queue = open(builder);
    queue.addBatch(idsOf("a", 2));
    Lease held = claim(queue);
    Future<Optional<Lease>> waiting = inBackground(() -> open(builder).claim(HOUR));
    assertThatThrownBy(() -> waiting.get(500, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);

    held.ack();
    assertThat(waiting.get(30, TimeUnit.SECONDS)).isPresent();
  }

  @Test
  void whatDoesNotCombineWithGroupsIsRefusedWithAReason() {
    DelayQueue queue = open(grouped());
    assertThat(
            List.<ThrowingCallable>of(
                queue::pollBatch,
                () -> queue.pollBatch(SECOND),
                queue::takeBatch,
                queue::peekBatch,
                () -> queue.worker(batch -> {}),
                () -> queue.flush(batch -> {}, SECOND),
                () -> queue.withOffset(SECOND),
                () -> queue.add(Item.of("a").increment("n", 1)),
                () -> grouped().linger(SECOND).build()))
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .hasMessageContainingAll("a grouped queue refuses", "because"));
    assertThatThrownBy(() -> stepped().maxInFlightPerGroup(1).build())
        .hasMessage("maxInFlightPerGroup needs groupBy");
    assertThatThrownBy(() -> stepped().rateLimitPerGroup(1).build())
        .hasMessage("rateLimitPerGroup needs groupBy");
    assertThatThrownBy(() -> stepped().groupBy('\ud800')).hasMessageContaining("surrogate");

    queue.add("a");
    assertThatThrownBy(() -> open(stepped().groupBy('/')).add("a"))
        .hasMessageContainingAll("separator=:", "separator=/");
  }
}
