package io.github.delayqueue.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.redisson.api.RBlockingQueue;

/** Redisson's RDelayedQueue, with the blocking queue that it moves due ids to. */
@SuppressWarnings("deprecation") // RDelayedQueue is deprecated, and is the peer to measure.
final class RedissonQueue implements TimedQueue {
  /** The most open calls. Redisson does not push back: calls that queue for too long time out. */
  static final int WINDOW = 1000;

  private final RBlockingQueue<String> due;
  private final org.redisson.api.RDelayedQueue<String> delayed;
  private final int batch;

  RedissonQueue(Clients clients, String name, int batch) {
    this.due = clients.redisson().getBlockingQueue(name);
    this.delayed = clients.redisson().getDelayedQueue(due);
    this.batch = batch;
  }

  @Override
  public void add(String id, long dueAt) {
    delayed.offer(id, delayUntil(dueAt), MILLISECONDS);
  }

  Future<?> addAsync(String id, long dueAt) {
    return delayed.offerAsync(id, delayUntil(dueAt), MILLISECONDS);
  }

  @Override
  public void addAll(List<String> ids, long dueAt) throws InterruptedException, ExecutionException {
    Load.eachAsync(WINDOW, ids, id -> addAsync(id, dueAt));
  }

  @Override
  public List<String> take() throws InterruptedException {
    List<String> ids = new ArrayList<>(List.of(due.take()));
    if (batch > 1) {
      ids.addAll(due.poll(batch - 1));
    }
    return ids;
  }

  @Override
  public void close() {
    delayed.destroy();
  }

  private static long delayUntil(long dueAt) {
    return Math.max(0, dueAt - System.currentTimeMillis());
  }
}
