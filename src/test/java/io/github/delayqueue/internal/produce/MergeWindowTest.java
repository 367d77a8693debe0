package io.github.delayqueue.internal.produce;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.support.Contract;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MergeWindowTest extends Contract {
  /** Its window does not end by itself within a test. */
  private DelayQueue merging() {
    return open(stepped().mergeWindow(HOUR));
  }

  /** What another process sees of an id. */
  private String stored(String id) {
    return queue().find(id).map(Message::text).orElse("absent");
  }

  @Test
  void aNegativeWindowIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stepped().mergeWindow(MS.negated()))
        .withMessageContaining("mergeWindow");
  }

  @Test
  void theAddsOfAnIdReachRedisAsOneWithTheNewestPayload() {
    // A new queue's first write is sent again once it is stamped.
    queue().pollBatch();
    AtomicInteger scripts = new AtomicInteger();
    DelayQueue queue =
        open(
            stepped()
                .mergeWindow(HOUR)
                .clock(
                    () -> {
                      scripts.incrementAndGet();
                      return START;
                    }));
    List<CompletableFuture<Boolean>> results = new ArrayList<>();
    for (String payload : List.of("one", "two", "a longer one", "six", "ten")) {
      results.add(queue.addAsync(item("a", payload)));
    }
    assertThat(stored("a")).isEqualTo("absent");
    assertThat(results).noneMatch(CompletableFuture::isDone);
    queue.close();
    assertThat(results)
        .map(CompletableFuture::join)
        .containsExactly(true, false, false, false, false);
    assertThat(stored("a")).isEqualTo("ten");
    assertThat(scripts).hasValue(1);
    assertThatIllegalStateException().isThrownBy(() -> queue.addAsync(item("a", "late")));
  }

  @Test
  void anItemIsNotChangedByTheAddsThatMergeWithIt() {
    DelayQueue queue = merging();
    List<Item> items = List.of(item("a", "one"), item("a", "two"), item("a", "six"));
    items.forEach(item -> queue.addAsync(item).isDone());
    for (int i = 0; i < 2; i++) {
      queue.add(items.get(i));
      assertThat(stored("a")).isEqualTo(i == 0 ? "one" : "two");
    }
  }

  @Test
  void theWindowEndsByItselfAgainAndAgain() throws Exception {
    DelayQueue queue = open(stepped().mergeWindow(Duration.ofMillis(50)));
    for (String payload : List.of("first", "second")) {
      List<CompletableFuture<Boolean>> results =
          anyIds(5000).stream().map(id -> queue.addAsync(item(id, payload))).toList();
      for (CompletableFuture<Boolean> result : results) {
        assertThat(result.get(20, SECONDS)).isEqualTo(payload.equals("first"));
      }
    }
    assertThat(drain(queue)).hasSize(5000).allMatch(message -> message.text().equals("second"));
  }

  @Test
  void theDelayStartsWhenRedisReceivesTheAdd() {
    DelayQueue queue = open(stepped().mergeWindow(HOUR).delay(MINUTE));
    var unused = queue.addAsync(item("a", "x"));
    advance(SECOND);
    assertThat(queue.find("a").orElseThrow().dueAt()).isEqualTo(START.plus(SECOND).plus(MINUTE));
  }

  @Test
  void theHighestVersionWinsAndOfTwoEqualOnesTheLater() {
    DelayQueue queue = merging();
    long[] versions = {5, 9, 9, 7};
    for (int i = 0; i < versions.length; i++) {
      var unused = queue.addAsync(item("a", "report " + i).withVersion(versions[i]));
    }
    assertThat(queue.find("a").orElseThrow().text()).isEqualTo("report 2");
    queue.add(item("a", "older").withVersion(8));
    assertThat(stored("a")).isEqualTo("report 2");
  }

  @Test
  void addsWithAndWithoutAVersionDoNotMerge() {
    DelayQueue queue = merging();
    CompletableFuture<Boolean> versioned = queue.addAsync(item("a", "nine").withVersion(9));
    CompletableFuture<Boolean> plain = queue.addAsync(item("a", "plain"));
    assertThat(versioned.join()).isTrue();
    assertThat(stored("a")).isEqualTo("nine");
    var unused = queue.addAsync(item("a", "three").withVersion(3));
    assertThat(plain.join()).isFalse();
    assertThat(queue.find("a").orElseThrow().text()).isEqualTo("plain");
  }

  @Test
  void anyOtherCallThatNamesTheIdSendsItsWaitingAddFirstAndNoOther() {
    DelayQueue queue = merging();
    CompletableFuture<Boolean> other = queue.addAsync(item(id("other"), "x"));
    List<Consumer<String>> calls =
        List.of(
            id -> assertThat(queue.addAsync(Item.of(id)).join()).isFalse(),
            id -> assertThat(queue.addAsync(item(id, "y").after(NOW)).join()).isFalse(),
            id -> assertThat(queue.add(item(id, "y"))).isFalse(),
            id -> assertThat(queue.addBatch(List.of(id))).isZero(),
            id -> assertThat(queue.remove(id)).isOne(),
            id -> assertThat(queue.reschedule(id, MINUTE)).isTrue(),
            id -> assertThat(queue.cancel(id)).isTrue(),
            id -> assertThat(queue.latest(id)).isPresent(),
            id -> assertThat(queue.latest(List.of(id))).containsKey(id),
            id -> assertThat(queue.contains(id)).isTrue(),
            id -> assertThat(queue.find(id)).isPresent(),
            id -> assertThat(queue.indexOf(id)).isNotNegative());
    for (int i = 0; i < calls.size(); i++) {
      CompletableFuture<Boolean> waiting = queue.addAsync(item(id("a" + i), "x"));
      calls.get(i).accept(id("a" + i));
      assertThat(waiting.join()).isTrue();
    }
    assertThat(other).isNotDone();
  }

  @Test
  void flushAndClearSendEverythingThatWaits() throws Exception {
    DelayQueue queue = merging();
    anyIds(50).forEach(id -> queue.addAsync(item(id, "x")).isDone());
    List<String> flushed = new ArrayList<>();
    assertThat(queue.flush(batch -> flushed.addAll(batch.ids()), MINUTE)).isTrue();
    assertThat(flushed).containsExactlyInAnyOrderElementsOf(anyIds(50));
    anyIds(50).forEach(id -> queue.addAsync(item(id, "x")).isDone());
    assertThat(queue.clear()).isEqualTo(50);
    queue.close();
    assertThat(queue().size()).isZero();
  }

  @Test
  void reportsShareAFutureWhichNoneOfThemCanCancel() {
    DelayQueue queue = merging();
    Set<CompletableFuture<Boolean>> futures = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < 1000; i++) {
      futures.add(queue.addAsync(item("a", "x")));
    }
    assertThat(futures).hasSize(2);
    assertThat(queue.addAsync(item("a", "x")).cancel(true)).isFalse();
    queue.close();
    assertThat(futures).map(CompletableFuture::join).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void repeatsTakeNothingMoreOfTheWindowsLimit() {
    DelayQueue queue = merging();
    long bytes = 0;
    for (int i = 0; i < 3; i++) {
      AddFuture future = (AddFuture) queue.addAsync(item("a", "x"));
      bytes += future.bytes;
    }
    assertThat(bytes).isEqualTo(2 + MergeWindow.OVERHEAD_BYTES);
  }

  @Test
  void everyCallbackRunsAndListenersCountEveryAdd() {
    DelayQueue queue = merging();
    Map<String, Integer> heard = new ConcurrentHashMap<>();
    queue.addListener(
        new QueueListener() {
          @Override
          public void added(int count) {
            heard.merge("added", count, Integer::sum);
          }

          @Override
          public void coalesced(int count) {
            heard.merge("coalesced", count, Integer::sum);
          }
        });
    for (int i = 0; i < 30; i++) {
      CompletableFuture<Boolean> result = queue.addAsync(item("a", "x"));
      if (i % 3 == 0) {
        var unused = result.thenRun(() -> heard.merge("callback", 1, Integer::sum));
      }
    }
    queue.close();
    assertThat(heard).isEqualTo(Map.of("added", 1, "coalesced", 29, "callback", 10));
  }

  @Test
  void aFailedWriteFailsEveryAddThatWasMergedIntoIt() {
    redis().set(sortedSet(), "text");
    // Other tests list every queue of this server.
    closing(() -> redis().del(sortedSet()));
    DelayQueue queue = merging();
    List<CompletableFuture<Boolean>> results =
        List.of(queue.addAsync(item(id("a"), "x")), queue.addAsync(item(id("a"), "y")));
    queue.close();
    assertThat(results)
        .allSatisfy(
            result ->
                assertThatThrownBy(result::join).hasCauseInstanceOf(DelayQueueException.class));
  }

  @Test
  void orderHoldsPerIdWhileWindowsKeepEnding() throws Exception {
    DelayQueue queue = open(stepped().mergeWindow(MS));
    AtomicInteger threads = new AtomicInteger();
    concurrently(
        4,
        () -> {
          int thread = threads.incrementAndGet();
          Random random = new Random(thread);
          String id = "t" + thread;
          for (int i = 0; i < 2000; i++) {
            Item item = item(id, "report " + i);
            switch (random.nextInt(20)) {
              case 0 -> queue.add(item);
              case 1 -> queue.addAsync(item.after(NOW)).isDone();
              default -> queue.addAsync(item).isDone();
            }
            if (random.nextInt(20) == 0) {
              assertThat(queue.find(id).orElseThrow().text()).isEqualTo("report " + i);
            }
          }
          return null;
        });
  }
}
