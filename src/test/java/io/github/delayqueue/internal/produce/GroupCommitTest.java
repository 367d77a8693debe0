package io.github.delayqueue.internal.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.Contract;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupCommitTest extends Contract {
  private final Semaphore wire = new Semaphore(0);
  private final List<String> senders = new CopyOnWriteArrayList<>();

  /** Each script asks the test clock just before it is sent, so the clock can hold it back. */
  private DelayQueue gated() {
    // A new queue's first write is sent again once it is stamped.
    queue().pollBatch();
    return open(
        stepped()
            .clock(
                () -> {
                  senders.add(Thread.currentThread().getName());
                  wire.acquireUninterruptibly();
                  wire.release();
                  return testTime.instant();
                }));
  }

  @AfterEach
  void openTheGate() {
    wire.release();
  }

  @Test
  void aLoneAddGoesOutOnItsOwnThread() throws Exception {
    wire.release();
    gated().add("a");
    assertThat(senders).containsExactly(Thread.currentThread().getName());
  }

  @Test
  void addsThatArriveMeanwhileShareAScriptAndEachHasItsOwnResult() throws Exception {
    DelayQueue queue = gated();
    Future<Boolean> lone = inBackground(() -> queue.add(id("a")));
    eventually().until(wire::hasQueuedThreads);
    List<CompletableFuture<Boolean>> results =
        Stream.of("b", "a", "c", "b").map(stem -> queue.addAsync(Item.of(id(stem)))).toList();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.addAsync(Item.of(id("d")).withPayload(new byte[2 << 20])));
    wire.release();
    assertThat(lone.get()).isTrue();
    assertThat(results.stream().map(CompletableFuture::join))
        .containsExactly(true, false, true, false);
    assertThat(senders).hasSize(2);
  }

  @Test
  void oneThreadsCallsApplyInOrder() throws Exception {
    DelayQueue queue = queue();
    AtomicInteger threads = new AtomicInteger();
    concurrently(
        8,
        () -> {
          String id = "t" + threads.incrementAndGet();
          for (int round = 0; round < 30; round++) {
            for (int i = 0; i < 20; i++) {
              var unused = queue.addAsync(item(id, "async"));
            }
            switch (round % 3) {
              case 0 -> assertThat(queue.add(item(id, "last"))).isFalse();
              case 1 -> assertThat(queue.addAll(List.of(item(id, "last")))).isZero();
              default -> assertThat(queue.addAsync(item(id, "last")).get()).isFalse();
            }
            assertThat(queue.find(id).orElseThrow().text()).isEqualTo("last");
            var unused = queue.addAsync(Item.of(id));
            assertThat(queue.remove(id)).isEqualTo(1);
          }
          return null;
        });
    assertThat(queue.size()).isZero();
  }

  @Test
  void aFullBufferPushesBack() throws Exception {
    DelayQueue queue = gated();
    List<String> ids = ids(Backlog.MAX_ADDS + 2);
    var unused = queue.addAsync(Item.of(ids.get(0)));
    eventually().until(wire::hasQueuedThreads);
    AtomicInteger accepted = new AtomicInteger();
    Thread producer =
        new Thread(
            () ->
                ids.stream()
                    .skip(1)
                    .forEach(
                        id -> {
                          var ignored = queue.addAsync(Item.of(id));
                          accepted.incrementAndGet();
                        }));
    producer.start();
    eventually().until(() -> producer.getState() == Thread.State.WAITING);
    // The add on the wire counts too.
    assertThat(accepted).hasValue(Backlog.MAX_ADDS - 1);
    wire.release();
    producer.join();
    queue.close();
    assertThat(queue().size()).isEqualTo(ids.size());
  }

  @Test
  void closeSendsWhatWasAccepted() throws Exception {
    DelayQueue queue = queue();
    List<CompletableFuture<Boolean>> results =
        anyIds(20_000).stream().map(id -> queue.addAsync(Item.of(id))).toList();
    queue.close();
    assertThat(results).allMatch(result -> result.getNow(false));
    assertThat(queue().size()).isEqualTo(20_000);
    assertThatIllegalStateException().isThrownBy(() -> queue.addAsync(Item.of("late")));
  }

  @Test
  void oneCallersInterruptHarmsNoOther() throws Exception {
    DelayQueue queue = gated();
    CompletableFuture<Boolean> first = queue.addAsync(Item.of(id("a")));
    eventually().until(wire::hasQueuedThreads);
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> queue.add(id("b")))
        .isInstanceOf(DelayQueueException.class)
        .hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
    CompletableFuture<Boolean> third = queue.addAsync(Item.of(id("c")));
    wire.release();
    assertThat(first.get() && third.get()).isTrue();
  }

  @Test
  void aCallbackMayBlockOrUseTheQueue() throws Exception {
    DelayQueue queue = gated();
    CompletableFuture<Boolean> end = new CompletableFuture<>();
    List<CompletableFuture<Boolean>> chained =
        ids(20).stream()
            .map(
                id ->
                    queue
                        .addAsync(Item.of(id))
                        .thenApply(
                            added ->
                                end.join()
                                    && queue.add(id + "!")
                                    && queue.addAsync(Item.of(id + "?")).join()))
            .toList();
    CompletableFuture<Boolean> plain = queue.addAsync(Item.of(id("plain")));
    wire.release();
    end.complete(plain.get());
    assertThat(chained).allMatch(CompletableFuture::join);
  }
}
