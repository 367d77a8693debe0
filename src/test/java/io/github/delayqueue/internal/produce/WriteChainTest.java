package io.github.delayqueue.internal.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.support.Contract;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several writes on the wire. A script reads the clock as it is sent, so that can delay it. */
class WriteChainTest extends Contract {
  private static final int PER_WRITE = 10;

  private final AtomicInteger sends = new AtomicInteger();
  private final CompletableFuture<Void> held = new CompletableFuture<>();

  @AfterEach
  void letGo() {
    held.complete(null);
  }

  private DelayQueue queueWith(IntConsumer beforeSend) {
    // A new queue's first write is sent again once it is stamped.
    queue().pollBatch();
    return open(
        stepped()
            .writeBatchSize(PER_WRITE)
            .clock(
                () -> {
                  beforeSend.accept(sends.incrementAndGet());
                  return testTime.instant();
                }));
  }

  private List<Item> reports(int count, int ids) {
    List<String> names = ids(ids);
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      // Each add has its own time, so the time that an id keeps tells which add came first.
      items.add(item(names.get(i % ids), "report " + i).at(START.minusMillis(count - i)));
    }
    return items;
  }

  private void assertFirstTimesAndLastPayloads(int count, int ids) {
    List<Message> messages = drain(queue());
    assertThat(messages).hasSize(ids);
    for (int i = 0; i < ids; i++) {
      assertThat(messages.get(i).dueAt()).isEqualTo(START.minusMillis(count - i));
      assertThat(messages.get(i).text()).isEqualTo("report " + (count - ids + i));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writesThatOvertakeAnEarlierOneChangeNothingUntilItHasApplied(boolean plain)
      throws Exception {
    CompletableFuture<Void> queued = new CompletableFuture<>();
    List<CompletableFuture<Void>> gates = List.of(queued, held);
    DelayQueue queue =
        queueWith(
            send -> {
              if (send <= gates.size()) {
                gates.get(send - 1).join();
              }
            });
    List<Item> items = plain ? ids(60).stream().map(Item::of).toList() : reports(60, PER_WRITE);
    // A full write collects behind a lone add, and is then held up on its way.
    var unused = queue.addAsync(Item.of(id("lone")).after(HOUR));
    List<CompletableFuture<Boolean>> results = new ArrayList<>();
    items.subList(0, PER_WRITE).forEach(item -> results.add(queue.addAsync(item)));
    queued.complete(null);
    eventually().until(() -> sends.get() == 2);

    items.subList(PER_WRITE, 60).forEach(item -> results.add(queue.addAsync(item)));
    eventually().until(() -> sends.get() > 2);
    DelayQueue observer = queue();
    eventually().during(MS.multipliedBy(100)).until(() -> observer.size() == 1);
    held.complete(null);
    for (int i = 0; i < results.size(); i++) {
      assertThat(results.get(i).join()).isEqualTo(plain || i < PER_WRITE);
    }
    if (!plain) {
      assertFirstTimesAndLastPayloads(60, PER_WRITE);
    }
  }

  @Test
  void asyncAddsApplyInOrderHoweverTheirWritesAreDelayed() {
    AtomicInteger onTheirWay = new AtomicInteger();
    AtomicInteger mostOnTheirWay = new AtomicInteger();
    DelayQueue queue =
        queueWith(
            send -> {
              mostOnTheirWay.accumulateAndGet(onTheirWay.incrementAndGet(), Math::max);
              LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(4_000_000));
              onTheirWay.decrementAndGet();
            });
    // Each write shares ids with the next, so any two that change places leave a trace.
    List<String> ids = ids(300);
    List<CompletableFuture<Boolean>> results = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      results.add(queue.addAsync(item(ids.get(i), "first")));
      results.add(queue.addAsync(item(ids.get(Math.max(0, i - 5)), "second")));
    }
    for (int i = 0; i < results.size(); i++) {
      assertThat(results.get(i).join()).isEqualTo(i % 2 == 0);
    }
    assertThat(drain(queue()).subList(0, 295)).allMatch(message -> message.text().equals("second"));
    assertThat(mostOnTheirWay).hasValueBetween(2, WriteChain.LENGTH);
  }

  @Test
  void asyncAddsGoOnInOrderAfterAWriteInTheMiddleHasFailed() {
    DelayQueue queue =
        queueWith(
            send -> {
              held.join();
              failThird(send);
            });
    List<CompletableFuture<Boolean>> results =
        reports(101, 1).stream().map(queue::addAsync).toList();
    held.complete(null);
    queue.close();
    assertThat(results).filteredOn(CompletableFuture::isCompletedExceptionally).hasSize(PER_WRITE);
    assertFirstTimesAndLastPayloads(101, 1);
  }

  @Test
  void aBulkAddStopsAtAChunkThatFailsAndLeavesOnlyTheChunksBeforeIt() {
    DelayQueue queue = queueWith(WriteChainTest::failThird);
    assertThatThrownBy(() -> queue.addBatch(ids(200))).hasMessageContaining("the third");
    List<String> stored = drainIds(queue());
    assertThat(stored)
        .hasSizeLessThan((2 + WriteChain.LENGTH) * PER_WRITE)
        .isEqualTo(ids(stored.size()));
    assertThat(queue.addBatch(ids(200))).isEqualTo(200);
  }

  private static void failThird(int send) {
    if (send == 3) {
      throw new IllegalStateException("the third");
    }
  }

  @Test
  void blockingAddsAcrossASlowLinkDoNotWaitForEachOther() throws Exception {
    AtomicInteger onTheirWay = new AtomicInteger();
    AtomicInteger mostOnTheirWay = new AtomicInteger();
    DelayQueue queue =
        queueWith(
            send -> {
              mostOnTheirWay.accumulateAndGet(onTheirWay.incrementAndGet(), Math::max);
              LockSupport.parkNanos(20_000_000);
              onTheirWay.decrementAndGet();
            });
    AtomicInteger threads = new AtomicInteger();
    concurrently(
        6,
        () -> {
          String id = id("t" + threads.incrementAndGet());
          for (int i = 0; i < 15; i++) {
            assertThat(queue.add(id)).isEqualTo(i == 0);
          }
          return null;
        });
    assertThat(mostOnTheirWay.get()).isGreaterThan(3);
  }
}
