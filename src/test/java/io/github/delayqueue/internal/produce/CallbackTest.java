package io.github.delayqueue.internal.produce;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.support.QueueCase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the callbacks and listeners of async adds may do, and what they find on their thread. */
class CallbackTest extends QueueCase {
  /** Half of what close gives the sending of adds. */
  private static final Duration PROMPT = Duration.ofSeconds(5);

  private final CompletableFuture<Boolean> wire = new CompletableFuture<>();
  private final CompletableFuture<Boolean> end = new CompletableFuture<>();

  @AfterEach
  void letEverythingGo() {
    wire.complete(true);
    end.complete(true);
  }

  /** Sends nothing until the wire opens, so that no callback runs on the test's thread. */
  private DelayQueue gated() {
    return open(stepped().clock(() -> wire.thenApply(open -> START).join()));
  }

  private <T> List<CompletableFuture<T>> withCallbacks(
      DelayQueue queue, int count, Function<String, T> callback) {
    List<CompletableFuture<T>> results =
        anyIds(count).stream()
            .map(id -> queue.addAsync(Item.of(id)).thenApply(added -> callback.apply(id)))
            .toList();
    wire.complete(true);
    return results;
  }

  @Test
  void closeOnAnInterruptedThreadSendsWhatWasAcceptedAndKeepsTheFlag() {
    DelayQueue queue = open(stepped().writeBatchSize(50));
    List<CompletableFuture<Boolean>> results =
        anyIds(5000).stream().map(id -> queue.addAsync(Item.of(id))).toList();
    Thread.currentThread().interrupt();
    queue.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(results).allMatch(result -> result.getNow(false));
    assertThat(queue().size()).isEqualTo(5000);
  }

  @Test
  void callbacksAtTheLimitMayAddAndWaitForFurtherCallbacks() {
    DelayQueue queue = gated();
    List<CompletableFuture<Boolean>> results =
        withCallbacks(
            queue,
            Backlog.MAX_ADDS,
            id ->
                queue
                    .addAsync(Item.of(id + "!"))
                    .thenApply(added -> queue.addAsync(Item.of(id + "?")).thenApply(x -> x).join())
                    .join());
    assertThat(results).allMatch(CompletableFuture::join);
  }

  @Test
  void aLongChainOfCallbacksThatDoNotWaitComesToItsEnd() {
    DelayQueue queue = queue();
    List<CompletableFuture<Boolean>> chains = new ArrayList<>();
    for (String id : anyIds(2 * Backlog.MAX_ADDS)) {
      CompletableFuture<Boolean> chain = queue.addAsync(Item.of(id));
      for (String step : List.of("a", "b", "c", "d")) {
        chain = chain.thenCompose(added -> queue.addAsync(Item.of(id + step)));
      }
      chains.add(chain);
    }
    assertThat(chains).allMatch(CompletableFuture::join);
  }

  @Test
  void aWaitingThreadGetsItsAnswerWhileCallbacksHoldEveryThread() throws Exception {
    DelayQueue queue = gated();
    List<CompletableFuture<Boolean>> blocked = withCallbacks(queue, 200, id -> end.join());
    for (String id : ids(20)) {
      assertThat(queue.addAsync(Item.of(id)).get(20, SECONDS)).isTrue();
    }
    end.complete(true);
    assertThat(blocked).allMatch(CompletableFuture::join);
  }

  @Test
  void severalCallbacksMayCloseTheQueueAtOnce() {
    DelayQueue queue = gated();
    Phaser together = new Phaser(4);
    List<CompletableFuture<Integer>> closes =
        withCallbacks(
            queue,
            4,
            id -> {
              together.arriveAndAwaitAdvance();
              queue.close();
              return together.arriveAndAwaitAdvance();
            });
    assertTimeout(PROMPT, () -> closes.forEach(CompletableFuture::join));
    assertThat(queue().size()).isEqualTo(4);
  }

  @Test
  void closeWaitsForSlowCallbacksButNotForOneThatHangs() {
    DelayQueue queue = gated();
    CompletableFuture<Boolean> hanging = queue.addAsync(Item.of("a")).thenApply(x -> end.join());
    List<CompletableFuture<Boolean>> slow =
        withCallbacks(
            queue,
            3,
            id ->
                new CompletableFuture<Boolean>().completeOnTimeout(true, 300, MILLISECONDS).join());
    assertTimeout(PROMPT, queue::close);
    assertThat(slow).allMatch(CompletableFuture::isDone);
    assertThat(hanging).isNotDone();
  }

  @Test
  void callbacksAndListenersFindTheCallersClassLoaderAndNothingThatOthersLeft() throws Exception {
    DelayQueue queue = gated();
    ClassLoader loader = new ClassLoader() {};
    InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
    Set<List<Object>> found = ConcurrentHashMap.newKeySet();
    AtomicInteger looks = new AtomicInteger();
    Runnable lookAndSpoil =
        () -> {
          Thread thread = Thread.currentThread();
          found.add(
              List.of(
                  loader.equals(thread.getContextClassLoader()),
                  thread.isInterrupted(),
                  ForkJoinTask.inForkJoinPool(),
                  String.valueOf(inherited.get())));
          thread.setContextClassLoader(null);
          thread.interrupt();
          looks.incrementAndGet();
        };
    queue.addListener(
        new QueueListener() {
          @Override
          public void added(int count) {
            lookAndSpoil.run();
          }
        });
    inBackground(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              inherited.set("one request's");
              return withCallbacks(
                  queue,
                  100,
                  id -> {
                    lookAndSpoil.run();
                    return id;
                  });
            })
        .get()
        .forEach(CompletableFuture::join);
    assertThat(looks).hasValue(200);
    assertThat(found).containsExactly(List.of(true, false, false, "null"));
  }

  @Test
  void listenersOfBulkCallsMayAskEveryShard() throws Exception {
    DelayQueue queue = open(stepped().shards(40));
    AtomicInteger asked = new AtomicInteger();
    queue.addListener(
        new QueueListener() {
          @Override
          public void added(int count) {
            if (queue.size() > 0 && queue.remove("absent", "missing") == 0) {
              asked.addAndGet(count);
            }
          }
        });
    assertThat(queue.addBatch(anyIds(400))).isEqualTo(400);
    assertThat(asked).hasValue(400);
  }
}
