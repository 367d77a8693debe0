package io.github.delayqueue.bench;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Threads that wait on queues, and pass on what they take. Closing closes the queues too. */
final class Consumers implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 60;

  private final ExecutorService pool = Executors.newCachedThreadPool();
  private final List<TimedQueue> queues;
  private final Semaphore received = new Semaphore(0);
  private volatile @Nullable RuntimeException failure;

  Consumers(List<TimedQueue> queues, int threadsEach, Consumer<List<String>> receiver) {
    this.queues = queues;
    for (TimedQueue queue : queues) {
      for (int i = 0; i < threadsEach; i++) {
        pool.execute(() -> consume(queue, receiver));
      }
    }
  }

  void await(int ids) throws InterruptedException {
    if (!received.tryAcquire(ids, PATIENCE_SECONDS, SECONDS)) {
      throw new IllegalStateException(
          "Received " + received.availablePermits() + " ids of " + ids, failure);
    }
  }

  @Override
  public void close() {
    RuntimeException failedEarlier = failure;
    pool.shutdownNow();
    try {
      if (!pool.awaitTermination(PATIENCE_SECONDS, SECONDS)) {
        throw new IllegalStateException("A consumer ignores its interrupt");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    queues.forEach(TimedQueue::close);
    if (failedEarlier != null) {
      throw new IllegalStateException("A consumer failed", failedEarlier);
    }
  }

  private void consume(TimedQueue queue, Consumer<List<String>> receiver) {
    try {
      while (!pool.isShutdown()) {
        List<String> ids = queue.take();
        receiver.accept(ids);
        received.release(ids.size());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      failure = e;
    }
  }
}
