package io.github.delayqueue.internal.produce;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.OwnServerCase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** What producers may cost in memory, threads, tries and arguments. */
class ProducerBoundsTest extends OwnServerCase {
  private String[] childArgs(String which) {
    return new String[] {server().address().toString(), name, which};
  }

  private String resultOf(ChildJvm child) throws InterruptedException {
    return closing(child).awaitLine("result ", Duration.ofSeconds(90)).substring(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"callback", "listener"})
  void slowCodeOfTheApplicationSlowsTheProducerInASmallHeap(String slowPart) throws Exception {
    String mostAhead =
        resultOf(ChildJvm.start(List.of("-Xmx64m"), ProducerChild.class, childArgs(slowPart)));
    assertThat(Long.parseLong(mostAhead)).isBetween(1L, (long) Backlog.MAX_ADDS);
  }

  @Test
  void aMergeWindowStaysWithinASmallHeap() throws Exception {
    assertThat(
            resultOf(ChildJvm.start(List.of("-Xmx64m"), ProducerChild.class, childArgs("window"))))
        .isEqualTo("500000");
    assertThat(queue().size()).isEqualTo(70_000);
  }

  @Test
  void theMemoryOfAMergeWindowFollowsTheIdsAndNotTheIncrements() throws Exception {
    String sentEarly =
        resultOf(ChildJvm.start(List.of("-Xmx32m"), ProducerChild.class, childArgs("counters")));

    assertThat(sentEarly).isEqualTo("0");
    assertThat(open(stepped().counters()).list(1000).messages())
        .hasSize(1000)
        .allMatch(message -> message.increments().get("views") == 3000);
  }

  @Test
  void callbacksThatAddUseABoundedNumberOfThreads() throws Exception {
    DelayQueue queue = queue();
    List<CompletableFuture<Void>> chains = new ArrayList<>();
    int mostThreads = 0;
    for (String id : anyIds(100_000)) {
      chains.add(queue.addAsync(Item.of(id)).thenRun(() -> queue.add(id + "!")));
      if (chains.size() % 10_000 == 0) {
        mostThreads = Math.max(mostThreads, libraryThreads().size());
      }
    }
    chains.forEach(CompletableFuture::join);
    assertThat(mostThreads).isBetween(1, 50);
    assertThat(queue.size()).isEqualTo(200_000);
  }

  @Test
  @Tag("slow")
  void virtualThreadsThatAskEveryShardStartFewPlatformThreads() throws Exception {
    String peak =
        resultOf(ChildJvm.startWithVirtualThreads(ProducerChild.class, childArgs("size")));
    assertThat(Integer.parseInt(peak)).isLessThan(350);
  }

  @Test
  void aBulkCallOnAVirtualThreadRunsToItsEndAfterAnInterrupt() throws Exception {
    assertThat(resultOf(ChildJvm.startWithVirtualThreads(ProducerChild.class, childArgs("bulk"))))
        .isEqualTo("50000 true 50000 true");
  }

  @Test
  void aShutdownHookDoesNotWaitForTheCallbackThatExits() throws Exception {
    String millis = resultOf(ChildJvm.start(ProducerChild.class, childArgs("exit")));
    assertThat(Long.parseLong(millis))
        .as("less than the wait for a stuck callback")
        .isLessThan(2000);
  }

  @Test
  @Tag("slow")
  void idleQueuesHoldNoThread() {
    List<CompletableFuture<Long>> uses = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      DelayQueue queue = open(on(redis(), "queue" + i).shards(2));
      uses.add(queue.addAsync(Item.of("a")).thenApply(added -> queue.size()));
    }
    assertThat(uses).allMatch(size -> size.join() == 1);
    assertThat(libraryThreads()).isNotEmpty();
    eventually()
        .pollInterval(Duration.ofMillis(500))
        .atMost(10, SECONDS)
        .until(() -> libraryThreads().isEmpty());
  }

  @Test
  void inAnOutageCallsFailWithTheWriteAheadOfThemAndNotAfterTheWholeBacklog() {
    // Each script reads the clock once, however often it is tried.
    AtomicInteger scripts = new AtomicInteger();
    DelayQueue queue =
        open(
            realTime()
                .clock(
                    () -> {
                      scripts.incrementAndGet();
                      return START;
                    }));
    server().kill();
    List<CompletableFuture<Boolean>> backlog =
        anyIds(9_999).stream().map(id -> queue.addAsync(Item.of(id))).toList();
    List<Callable<?>> calls =
        List.of(
            () -> queue.add("a"),
            () -> queue.remove("a"),
            () -> queue.reschedule("a", NOW),
            () -> queue.flush(this::record, SECOND));
    List<Future<?>> results = new ArrayList<>();
    calls.forEach(call -> results.add(inBackground(call)));
    results.addAll(backlog.subList(9_990, 9_999));
    assertThat(results)
        .allSatisfy(
            result ->
                assertThat(failureOf(result))
                    .isInstanceOf(DelayQueueException.class)
                    .hasMessageContaining("unreachable"));
    // The backlog alone is twenty writes.
    assertThat(scripts.get()).isLessThan(12);
  }

  @Test
  void aFlushDoesNotOutwaitItsTimeoutForAServerThatIsFrozen() {
    DelayQueue queue =
        open(on(closing(server().client(server().clientConfig().timeoutMillis(600_000).build()))));
    queue.add("a");
    server().suspend();
    CompletableFuture<Boolean> add = queue.addAsync(Item.of("b"));
    try {
      assertThatThrownBy(() -> queue.flush(this::record, MS))
          .isInstanceOf(DelayQueueException.class)
          .hasMessageContaining("unreachable");
    } finally {
      server().resume();
    }
    assertThat(add.join()).isTrue();
  }

  @Test
  void aFlushEndsAtItsTimeoutWhileABacklogIsStillBeingSent() throws Exception {
    AtomicBoolean slow = new AtomicBoolean(true);
    DelayQueue queue =
        open(
            realTime()
                .writeBatchSize(1)
                .clock(
                    () -> {
                      LockSupport.parkNanos(slow.get() ? 50_000_000 : 0);
                      return START;
                    }));
    queue.add("warm");
    List<CompletableFuture<Boolean>> backlog =
        anyIds(2000).stream().map(id -> queue.addAsync(Item.of(id))).toList();
    assertThat(queue.flush(this::record, MS)).isFalse();
    assertThat(backlog.get(1999)).isNotDone();
    slow.set(false);
    assertThat(queue.flush(this::record, MINUTE)).isTrue();
    assertThat(handled).hasSize(2001);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 4200})
  void noRequestHas3999Arguments(int payloadBytes) {
    DelayQueue queue = open(stepped().writeBatchSize(1000));
    List<Item> items = new ArrayList<>();
    for (String id : anyIds(3000)) {
      items.add(
          item(id, "x".repeat(payloadBytes))
              .withVersion(items.size())
              .at(START.plusMillis(items.size())));
    }
    administer(admin -> admin.configSet("slowlog-log-slower-than", "0"));
    administer(admin -> admin.configSet("slowlog-max-len", "100000"));
    assertThat(queue.addAll(items)).isEqualTo(3000);
    items.stream().map(queue::addAsync).toList().forEach(CompletableFuture::join);
    assertThat(queue.remove(anyIds(3000))).isEqualTo(3000);
    try (Jedis admin = server().admin()) {
      assertThat(
              admin.slowlogGet(100_000).stream()
                  .map(entry -> entry.getArgs())
                  .filter(args -> args.get(0).startsWith("EVAL"))
                  .mapToInt(ProducerBoundsTest::countArguments)
                  .max()
                  .orElseThrow())
          .isBetween(1000, 3998);
    }
  }

  /** The slow log shows 31 arguments, and then says how many more there were. */
  private static int countArguments(List<String> shown) {
    return shown.size() < 32
        ? shown.size()
        : 31 + Integer.parseInt(shown.get(31).replaceAll("\\D", ""));
  }
}
