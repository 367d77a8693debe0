package io.github.delayqueue.bench;

import io.github.delayqueue.DelayQueue;
import java.time.Instant;
import java.util.List;

/** The library as a {@link TimedQueue}. */
record OurQueue(DelayQueue queue) implements TimedQueue {
  @Override
  public void add(String id, long dueAt) {
    queue.add(id, Instant.ofEpochMilli(dueAt));
  }

  @Override
  public void addAll(List<String> ids, long dueAt) {
    queue.addBatch(ids, Instant.ofEpochMilli(dueAt));
  }

  @Override
  public List<String> take() throws InterruptedException {
    return queue.takeBatch().ids();
  }

  @Override
  public void close() {
    queue.close();
  }
}
