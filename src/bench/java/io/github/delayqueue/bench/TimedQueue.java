package io.github.delayqueue.bench;

import java.util.List;
import java.util.concurrent.ExecutionException;

/** What the workloads that wait need from a contender. Times are epoch milliseconds. */
interface TimedQueue extends AutoCloseable {
  /** The contenders that can wait for a due id. */
  enum Kind {
    OURS,
    HAND_WRITTEN,
    REDISSON,
    REDISSON_SINGLY;

    TimedQueue open(Clients clients, String name) {
      return switch (this) {
        case OURS -> new OurQueue(clients.queue(name));
        case HAND_WRITTEN -> new HandWrittenQueue(clients.jedis, name);
        case REDISSON -> new RedissonQueue(clients, name, Clients.BATCH);
        case REDISSON_SINGLY -> new RedissonQueue(clients, name, 1);
      };
    }
  }

  void add(String id, long dueAt);

  void addAll(List<String> ids, long dueAt) throws InterruptedException, ExecutionException;

  /** Waits for one or more due ids, and takes them at most once. */
  List<String> take() throws InterruptedException;

  @Override
  default void close() {}
}
