package io.github.delayqueue.internal.consume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.RedisLock;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.support.Contract;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WaitTest extends Contract {
  private final CompletableFuture<Object> ending = new CompletableFuture<>();

  /**
   * Starts the call, and returns once it sleeps. Its result or exception goes to {@link #ending}.
   */
  private Thread asleepIn(Callable<?> call) {
    Thread thread =
        new Thread(
            () -> {
              try {
                ending.complete(call.call());
              } catch (Exception e) {
                ending.complete(e);
              }
            });
    thread.start();
    eventually().until(() -> isBlockedIn(thread, WaitingRoom.class, Lifetime.class));
    return thread;
  }

  @Test
  void aTakeSleepsUntilTheNextIdIsDue() throws Exception {
    DelayQueue queue = open(realTime().maxPollInterval(HOUR).wakeUpHints(false));
    queue.add("a", Duration.ofMillis(200));
    assertThat(queue.takeBatch().ids()).containsExactly("a");
  }

  @Test
  void anAddOfThisProcessWakesATakeWithoutHints() throws Exception {
    DelayQueue queue = open(realTime().maxPollInterval(HOUR).wakeUpHints(false));
    queue.add("far", HOUR);
    asleepIn(() -> queue.takeBatch().ids());
    queue.add("a");
    assertThat(ending.get()).isEqualTo(List.of("a"));
  }

  @Test
  void aTakeWakesWhenALeaseExpires() throws Exception {
    DelayQueue queue = open(realTime().maxPollInterval(HOUR).leaseTime(Duration.ofMillis(200)));
    queue.add("a");
    claim(queue);
    assertThat(only(queue.takeBatch()).attempt()).isEqualTo(2);
  }

  @Test
  void aTimedPollEndsEmptyAtItsTimeout() throws Exception {
    DelayQueue queue = open(realTime().maxPollInterval(HOUR));
    Deadline timeout = Deadline.afterMillis(100);
    assertThat(queue.pollBatch(Duration.ofMillis(100))).isEmpty();
    assertThat(timeout.passed()).isTrue();
    assertThat(queue.pollBatch(HOUR.negated())).isEmpty();
    queue.add("a");
    assertThat(queue.pollBatch(Duration.ofSeconds(Long.MAX_VALUE)).ids()).containsExactly("a");
  }

  @Test
  void anInterruptEndsATakeAndConsumesNothing() throws Exception {
    DelayQueue queue = open(realTime());
    asleepIn(queue::takeBatch).interrupt();
    assertThat(ending.get()).isInstanceOf(InterruptedException.class);
    queue.add("a");
    Thread.currentThread().interrupt();
    assertThatThrownBy(queue::takeBatch).isInstanceOf(InterruptedException.class);
    assertThat(queue.size()).isEqualTo(1);
  }

  @Test
  void closeEndsAWaitOnAViewAndRefusesNewCalls() throws Exception {
    DelayQueue queue = open(realTime().maxPollInterval(HOUR));
    asleepIn(queue.withOffset(SECOND)::takeBatch);
    queue.close();
    assertThat(ending.get()).isInstanceOf(IllegalStateException.class);
    assertThatIllegalStateException().isThrownBy(() -> queue.add("a")).withMessageContaining(name);
    assertThatIllegalStateException().isThrownBy(queue::pollBatch);
    assertThatIllegalStateException().isThrownBy(queue::size);
    assertThatIllegalStateException().isThrownBy(queue.lock()::tryAcquire);
    assertThat(redis().exists(sortedSet())).isFalse();
  }

  @Test
  void closeEndsAWaitForTheLock() throws Exception {
    DelayQueue queue = open(realTime().lockRetryInterval(HOUR));
    closing(queue.lock().acquire());
    asleepIn(queue.lock()::acquire);
    queue.close();
    assertThat(ending.get()).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void anInterruptEndsAWaitForTheLock() throws Exception {
    DelayQueue queue = open(realTime().lockRetryInterval(HOUR));
    closing(queue.lock().acquire());
    asleepIn(queue.lock()::acquire).interrupt();
    assertThat(ending.get()).isInstanceOf(InterruptedException.class);
  }

  @Test
  void aTakeGoesOnWhenTheLockIsReleased() throws Exception {
    DelayQueue queue = open(realTime().maxPollInterval(HOUR).lockTimeout(HOUR));
    queue.add("a");
    RedisLock.Handle held = queue.lock().acquire();
    asleepIn(() -> queue.takeBatch().ids());
    held.close();
    assertThat(ending.get()).isEqualTo(List.of("a"));
  }

  @Test
  void everyWaiterGetsABatch() throws Exception {
    DelayQueue queue = open(realTime().batchSize(1).maxPollInterval(HOUR));
    queue.addBatch(anyIds(16), Duration.ofMillis(200));
    assertThat(concurrently(16, () -> only(queue.takeBatch()).id()))
        .containsExactlyInAnyOrderElementsOf(anyIds(16));
  }

  @Test
  void aLingerGathersIdsThatFallDueApart() throws Exception {
    DelayQueue queue = open(stepped().linger(Duration.ofMillis(100)));
    List<String> ids = ids(50);
    for (int i = 0; i < 50; i++) {
      queue.add(ids.get(i), Duration.ofMillis(i));
    }
    asleepIn(() -> queue.takeBatch().ids());
    advance(Duration.ofMillis(100));
    assertThat(ending.get()).isEqualTo(ids);
  }

  @Test
  void aLingerEndsWithAFullBatchOrTheTimeout() throws Exception {
    DelayQueue queue = open(stepped().linger(HOUR).batchSize(3));
    queue.addBatch(ids(5));
    assertThat(queue.takeBatch().size()).isEqualTo(3);
    assertThat(queue.pollBatch(Duration.ofMillis(50)).size()).isEqualTo(2);
  }

  @Test
  void anInterruptEndsARedrivesWaitForTheLock() throws Exception {
    DelayQueue queue = open(realTime().lockTimeout(HOUR).lockRetryInterval(HOUR));
    closing(queue.lock().acquire());
    asleepIn(queue.deadLetters()::redriveAll).interrupt();
    assertThat(ending.get())
        .isInstanceOf(DelayQueueException.class)
        .asString()
        .contains("interrupted");
  }
}
