package io.github.delayqueue.internal.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The executor queues a task, another thread takes it, and then a thread start fails. */
class DaemonPoolTest {
  private final AtomicInteger runs = new AtomicInteger();

  @SuppressWarnings("serial")
  private static DaemonPool failingAfter(Consumer<Runnable> otherThread) {
    return new DaemonPool(
        "test",
        0,
        0,
        1,
        new LinkedBlockingQueue<>() {
          @Override
          public boolean offer(Runnable task) {
            otherThread.accept(task);
            throw new OutOfMemoryError("unable to create native thread");
          }
        });
  }

  @Test
  void aTaskThatHasBegunCountsAsAccepted() {
    assertThat(failingAfter(Runnable::run).execute(runs::incrementAndGet)).isTrue();
    assertThat(runs).hasValue(1);
  }

  @Test
  void aTaskThatWasRefusedNeverRuns() {
    List<Runnable> taken = new ArrayList<>();

    assertThat(failingAfter(taken::add).execute(runs::incrementAndGet)).isFalse();
    taken.get(0).run();

    assertThat(runs).hasValue(0);
  }
}
