package io.github.delayqueue.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The default policy through outages of hours, on a clock that is stepped or scaled. */
class LongOutageTest extends QueueCase {
  private static final Duration DAY = Duration.ofDays(1);

  private final AtomicInteger failures = new AtomicInteger();
  private final AtomicBoolean succeedsOnce = new AtomicBoolean();
  private final Set<String> done = ConcurrentHashMap.newKeySet();

  private void handle(Message task) throws IOException {
    if (!task.id().startsWith("healthy") && !succeedsOnce.getAndSet(false)) {
      failures.incrementAndGet();
      throw new IOException("503");
    }
    done.add(task.id());
  }

  private DelayQueue withFailingTasks(DelayQueue.Builder builder, int count) {
    DelayQueue queue = open(builder.maxPollInterval(MS).leaseTime(DAY));
    queue.addBatch(anyIds(count));
    queue.taskWorker(this::handle).threads(8).start();
    awaitIdle(queue);
    return queue;
  }

  private static void awaitIdle(DelayQueue queue) {
    eventually().pollInterval(MS).until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);
  }

  private void pass(Duration time, Duration step, DelayQueue queue) {
    for (long steps = time.dividedBy(step); steps > 0; steps--) {
      advance(step);
      awaitIdle(queue);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDayOfOutageKillsNoTask(boolean oneSucceedsEveryTwoHours) {
    DelayQueue queue = withFailingTasks(stepped(), 40);
    for (int hours = 0; hours < 24; hours += 2) {
      succeedsOnce.set(oneSucceedsEveryTwoHours);
      pass(HOUR.multipliedBy(2), MINUTE.multipliedBy(5), queue);
    }
    assertThat(done).hasSize(oneSucceedsEveryTwoHours ? 12 : 0);
    assertThat(queue.list(100).messages())
        .hasSize(40 - done.size())
        .allMatch(task -> task.attempt() <= 3 + done.size() && task.firstDueAt().equals(START));
    assertThat(queue.deadLetters().count()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"30, false", "30, true", "10000, false", "10000, true"})
  @Tag("slow")
  @Timeout(200)
  void aScaledDayOfOutageKillsNoIdOfABatchWorker(int ids, boolean oneSucceedsEveryTwoHours)
      throws Exception {
    // The default policy 4,000 times as fast, but for the shortest backoff, which is 1 ms.
    RetryPolicy policy = RetryPolicy.exponential(MS, Duration.ofMillis(75)).withCircuitBreaker();
    DelayQueue queue = open(realTime().retry(policy));
    queue.addBatch(anyIds(ids));
    queue.worker(batch -> handle(batch.messages().get(0))).threads(2).start();
    for (int hours = 0; hours < 24; hours += 2) {
      Thread.sleep(HOUR.multipliedBy(2).dividedBy(4000).toMillis());
      succeedsOnce.set(oneSucceedsEveryTwoHours);
      eventually().until(() -> !succeedsOnce.get());
    }
    assertThat(failures).hasValueGreaterThan(200);
    assertThat(queue.deadLetters().count()).isZero();
  }

  @Test
  @Tag("slow")
  @Timeout(400)
  void tenThousandFailingTasksSettleAtFewerThanFiftyCallsASecond() {
    DelayQueue queue = withFailingTasks(stepped(), 10_000);
    for (boolean afterASuccess : List.of(false, true)) {
      succeedsOnce.set(afterASuccess);
      while (succeedsOnce.get()) {
        pass(SECOND, SECOND, queue);
      }
      pass(MINUTE.multipliedBy(15), SECOND.multipliedBy(10), queue);
      failures.set(0);
      pass(MINUTE.multipliedBy(15), SECOND.multipliedBy(10), queue);
      assertThat(failures.get() / 900.0).isBetween(30.0, 50.0);
    }
  }

  @Test
  void healthyTasksRunAtOnceBesideADeadEndpointWhoseTasksDie() {
    DelayQueue queue = withFailingTasks(stepped(), 1000);
    for (int minute = 0; queue.deadLetters().count() < 1000; minute++) {
      assertThat(minute).isLessThan(180);
      queue.add("healthy" + minute);
      awaitIdle(queue);
      assertThat(done).contains("healthy" + minute);
      pass(MINUTE, MINUTE, queue);
    }
    assertThat(queue.deadLetters().list(0, 1000)).allMatch(letter -> letter.attempts() == 25);
  }

  @Test
  void goodWebhooksAreSentAtOnceAfterFortyThatFail() {
    RetryPolicy steps =
        RetryPolicy.steps(SECOND.multipliedBy(15), MINUTE, MINUTE.multipliedBy(5), HOUR);
    DelayQueue queue = withFailingTasks(stepped().retry(steps.withCircuitBreaker()), 0);
    IntStream.range(0, 100).forEach(i -> queue.add("healthy" + i));
    awaitIdle(queue);
    queue.addBatch(anyIds(40));
    awaitIdle(queue);
    IntStream.range(100, 105).forEach(i -> queue.add("healthy" + i));
    awaitIdle(queue);

    assertThat(done).hasSize(105);
    assertThat(queue.list(100).messages())
        .hasSize(40)
        .allMatch(task -> task.dueAt().equals(START.plusSeconds(15)));
  }
}
