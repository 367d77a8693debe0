package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.support.Contract;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterTest extends Contract {
  private static final long MAX = 1L << 53;

  private DelayQueue counters() {
    return open(stepped().counters());
  }

  private static Item views(String id, long amount) {
    return Item.of(id).increment("views", amount);
  }

  private static Item withNames(String id, int from, int to) {
    Item item = Item.of(id);
    for (int i = from; i < to; i++) {
      item = item.increment("n" + i, 1);
    }
    return item;
  }

  @Test
  void everyWayToAddSumsByNameAndKeepsTheNewestPayload() throws Exception {
    DelayQueue queue = counters();
    assertThat(queue.add(views("a", 1).increment("车", -7).withPayload("old"))).isTrue();
    assertThat(queue.addAsync(views("a", 2).withPayload("new")).join()).isFalse();
    assertThat(queue.addAll(List.of(views("a", 3).increment("views", 4), views("a", 5)))).isZero();
    queue.add("a");
    queue.addBatch(List.of("a"));

    assertThat(queue.find("a").orElseThrow().sequence()).isZero();
    assertThat(queue.list(1).messages().get(0).increments()).containsEntry("views", 15L);
    Message message = only(claim(queue).batch());
    assertThat(message.increments()).isEqualTo(Map.of("views", 15L, "车", -7L));
    assertThat(message.text()).isEqualTo("new");
    assertThat(message.sequence()).isPositive();
  }

  @Test
  void anAttemptStaysFrozenThroughEveryWayOfComingBack() throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 5).withPayload("first"));
    Lease lease = claim(queue);
    Message first = only(lease.batch());
    List<Consumer<Lease>> endings =
        List.of(
            Lease::retry,
            Lease::release,
            held -> held.retry(new SnoozeException(MINUTE)),
            held -> {});
    for (Consumer<Lease> ending : endings) {
      ending.accept(lease);
      queue.add(views("a", 10).withPayload("later"));
      advance(HOUR);
      lease = claim(queue);
      Message again = only(lease.batch());
      assertThat(List.of(again.increments(), again.text(), again.sequence()))
          .isEqualTo(List.of(Map.of("views", 5L), "first", first.sequence()));
      assertThat(queue.claim(NOW)).isEmpty();
    }
    assertThat(queue.latest("a").orElseThrow().increments()).isEqualTo(Map.of("views", 45L));
    assertThat(queue.latest("a").orElseThrow().text()).isEqualTo("later");

    lease.ack();
    Message followUp = only(claim(queue).batch());
    assertThat(followUp.increments()).isEqualTo(Map.of("views", 40L));
    assertThat(followUp.sequence()).isGreaterThan(first.sequence());
    assertThat(followUp.attempt()).isEqualTo(1);
  }

  @Test
  void anIdWithNoIncrementsKeepsItsSequenceToo() throws Exception {
    DelayQueue queue = counters();
    queue.add("a");
    Lease lease = claim(queue);
    lease.release();
    queue.add(views("a", 1));

    Message again = only(claim(queue).batch());
    assertThat(again.sequence()).isEqualTo(only(lease.batch()).sequence());
    assertThat(again.increments()).isEmpty();
    assertThat(again.hasPayload()).isFalse();
  }

  @Test
  void theStatsCountAFrozenAttemptWhileItWaits() throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 1));
    claim(queue).retry(MINUTE);
    assertThat(List.of(queue.size(), queue.sizeDue(), queue.sizeInFlight()))
        .containsExactly(1L, 0L, 0L);

    advance(HOUR);
    assertThat(List.of(queue.size(), queue.sizeDue(), queue.sizeInFlight()))
        .containsExactly(1L, 1L, 0L);
    assertThat(queue.stats().overdue()).isEqualTo(HOUR.minus(MINUTE));
  }

  @Test
  void clearCountsAFrozenAttemptAsSizeDoes() throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 1));
    claim(queue).retry(MINUTE);
    queue.add(views("a", 2));
    assertThat(queue.size()).isEqualTo(2);

    assertThat(queue.clear()).isEqualTo(2);
    assertThat(queue.size()).isZero();
  }

  @Test
  void aFlushHandlesTheFrozenAttemptAndThenItsFollowUp() throws Exception {
    DelayQueue queue = open(stepped().counters().delay(HOUR));
    queue.add(views("a", 1).after(NOW));
    claim(queue).retry(HOUR);
    queue.add(views("a", 2));

    List<Long> seen = new ArrayList<>();
    assertThat(queue.flush(batch -> seen.add(only(batch).increments().get("views")), MINUTE))
        .isTrue();
    assertThat(seen).containsExactly(1L, 2L);
  }

  @Test
  void aRedriveAddsTheLettersToWhatIsPendingUnderALaterSequence() throws Exception {
    DelayQueue queue = counters();
    for (long amount : List.of(1L, 2L)) {
      queue.add(views("a", amount).withPayload("letter"));
      claim(queue).release();
      claim(queue).fail(new IOException());
    }
    assertThat(queue.deadLetters().list(0, 9))
        .extracting(DeadLetter::increments)
        .containsExactly(Map.of("views", 1L), Map.of("views", 2L));
    queue.add(views("a", 4).withPayload("held"));
    Lease held = claim(queue);
    queue.add(views("a", 8));

    assertThat(queue.deadLetters().redriveAll()).isEqualTo(2);
    held.ack();
    Message message = only(claim(queue).batch());
    assertThat(message.increments()).isEqualTo(Map.of("views", 11L));
    assertThat(message.hasPayload()).as("a payload older than the one that was acked").isFalse();
    assertThat(message.sequence()).isGreaterThan(only(held.batch()).sequence());
  }

  @Test
  void aLetterWhoseSumsDoNotFitStays() throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", MAX));
    claim(queue).fail(new IOException());
    queue.add(views("a", 1));

    assertThat(queue.deadLetters().redriveAll()).isZero();
    claim(queue).ack();
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(1);
    assertThat(only(claim(queue).batch()).increments()).isEqualTo(Map.of("views", MAX));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, -1})
  void latestIsExactWhenAnAttemptAndItsFollowUpPassTheLimitTogether(long sign) throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", sign * MAX).increment("other", 1));
    claim(queue);
    queue.add(views("a", sign * 3).increment("other", 1));

    assertThat(queue.latest("a").orElseThrow().increments())
        .isEqualTo(Map.of("views", sign * (MAX + 3), "other", 2L));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, -1})
  void anAddThatWouldPassTheLimitIsRefusedAloneAndChangesNothing(long sign) {
    DelayQueue queue = open(stepped().counters().onRepeat(RepeatPolicy.restartDelay()));
    queue.add(views("a", sign * (MAX - 1)));
    queue.add(views("a", sign));
    Item tooMuch = views("a", sign).increment("other", 1).withPayload("x").after(HOUR);

    assertThatThrownBy(() -> queue.add(tooMuch))
        .isInstanceOfSatisfying(
            DelayQueueException.class, e -> assertThat(e.isTransient()).isFalse())
        .hasMessageContainingAll("\"a\"", "2^53");
    assertThat(queue.addAsync(tooMuch))
        .failsWithin(MINUTE)
        .withThrowableThat()
        .withMessageContaining("2^53");
    assertThatThrownBy(() -> queue.addAll(List.of(views("b", 1), tooMuch, views("c", 1))))
        .hasMessageContainingAll("\"a\"", "2^53", "was applied");

    Message stored = queue.find("a").orElseThrow();
    assertThat(stored.increments()).isEqualTo(Map.of("views", sign * MAX));
    assertThat(stored.hasPayload()).isFalse();
    assertThat(stored.dueAt()).isEqualTo(START);
    assertThat(queue.size()).isEqualTo(3);
  }

  @Test
  void aMergeWindowSumsAndRefusesOnlyTheAddsAtFault() {
    DelayQueue queue = open(stepped().counters().mergeWindow(HOUR));
    queue.add(withNames("a", 0, 64).increment("n1", MAX - 100));
    List<CompletableFuture<Boolean>> good = new ArrayList<>();
    good.add(queue.addAsync(Item.of("a").increment("n0", 1).withPayload("old")));
    good.add(queue.addAsync(Item.of("a").increment("n1", 1).withPayload("middle")));
    CompletableFuture<Boolean> oneNameMore = queue.addAsync(withNames("a", 63, 65));
    good.add(queue.addAsync(Item.of("a").increment("n0", 1).withPayload("new")));
    CompletableFuture<Boolean> tooMuch = queue.addAsync(Item.of("a").increment("n1", MAX));
    good.add(queue.addAsync(Item.of("a").increment("n1", 1)));

    Message stored = queue.find("a").orElseThrow();
    assertThat(stored.increments())
        .hasSize(64)
        .containsEntry("n0", 3L)
        .containsEntry("n1", MAX - 97)
        .containsEntry("n63", 1L);
    assertThat(stored.text()).isEqualTo("new");
    good.forEach(future -> assertThat(future).succeedsWithin(MINUTE));
    assertThat(oneNameMore)
        .failsWithin(MINUTE)
        .withThrowableThat()
        .withMessageContaining("64 names");
    assertThat(tooMuch).failsWithin(MINUTE).withThrowableThat().withMessageContaining("2^53");
  }

  @Test
  void theIncrementsOfAMergeWindowShareTheirFutures() throws Exception {
    DelayQueue queue = open(stepped().counters().mergeWindow(HOUR));
    Set<CompletableFuture<Boolean>> futures = ConcurrentHashMap.newKeySet();
    concurrently(
        4,
        () -> {
          for (int i = 0; i < 50_000; i++) {
            futures.add(queue.addAsync(Item.of("hot").increment(i % 2 == 0 ? "even" : "odd", 2)));
          }
          return null;
        });

    assertThat(futures).hasSizeLessThan(20).noneMatch(CompletableFuture::isDone);
    assertThat(queue.find("hot").orElseThrow().increments())
        .isEqualTo(Map.of("even", 200_000L, "odd", 200_000L));
  }

  @Test
  void largePayloadsOnlySplitTheWrite() {
    DelayQueue queue = counters();
    List<String> ids = ids(6);
    ids.forEach(id -> queue.add(views(id, 1).withPayload(new byte[600_000])));

    queue.addAll(Stream.concat(ids.stream(), ids.stream()).map(id -> views(id, 2)).toList());
    assertThat(queue.latest(ids).values())
        .hasSize(6)
        .allMatch(
            message ->
                message.increments().get("views") == 5 && message.payload().length == 600_000);
  }

  @Test
  void anAddMakesItsIdPendingAgainAfterTheSortedSetWasLost() {
    DelayQueue queue = counters();
    queue.add(views(id("a"), 1));
    redis().del(sortedSet());

    assertThat(queue.add(views(id("a"), 2))).isTrue();
    assertThat(queue.find(id("a")).orElseThrow().increments()).isEqualTo(Map.of("views", 2L));
  }

  @Test
  void aQueueKeepsTheKindOfItsFirstWrite() {
    counters().add(views("a", 1));

    assertThatThrownBy(() -> queue().add("a"))
        .hasMessageContainingAll("kind=counters", "use another name");
    assertThatThrownBy(() -> open(stepped().groupBy(':')).size())
        .hasMessageContaining("kind=groups");
    assertThat(counters().find("a").orElseThrow().increments()).isEqualTo(Map.of("views", 1L));
  }

  @Test
  void whatDoesNotCombineWithCountersIsRefusedWithAReason() {
    DelayQueue queue = counters();
    assertThat(
            List.<ThrowingCallable>of(
                queue::pollBatch,
                () -> queue.pollBatch(SECOND),
                queue::takeBatch,
                () -> queue.add(views("a", 1).withVersion(1)),
                () -> queue.taskWorker(task -> {}).recur(task -> Optional.empty()),
                () -> stepped().counters().rememberVersions(HOUR).build(),
                () -> stepped().counters().groupBy(':').build()))
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .hasMessageContainingAll("a counter queue refuses", "because"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue().addAsync(views("a", 1)))
        .withMessageContaining("counters()");
    assertThat(queue.size()).isZero();
  }

  @Test
  void anItemRefusesBadIncrements() {
    Item item = withNames("a", 0, 64);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> item.increment("more", 1))
        .withMessageContaining("64 names");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> item.increment("n0", MAX))
        .withMessageContaining("2^53");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> views("a", Long.MIN_VALUE))
        .withMessageContaining("2^53");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Item.of("a").increment("", 1))
        .withMessageContaining("empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Item.of("a").increment("车".repeat(43), 1))
        .withMessageContaining("128 bytes");
  }

  @Test
  void aUnitTestCanMakeAMessageWithIncrements() {
    Item item = Item.of("a").increment("b", 1).increment("a", 2);
    assertThat(item)
        .isEqualTo(Item.of("a").increment("a", 2).increment("b", 1))
        .isNotEqualTo(Item.of("a"));

    Message message = Message.of(item).withSequence(7).withAttempt(2).withToken(9);
    assertThat(message.increments()).containsExactly(Map.entry("a", 2L), Map.entry("b", 1L));
    assertThat(message.sequence()).isEqualTo(7);
  }
}
