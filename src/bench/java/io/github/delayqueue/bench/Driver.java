package io.github.delayqueue.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import redis.clients.jedis.UnifiedJedis;

/**
 * A queue in terms that name no class of the library, so that one workload can measure either of
 * two jars. It is public because {@link ReleaseLoader} puts its implementation in another run-time
 * package.
 */
public interface Driver extends AutoCloseable {
  /** Opens queues through one jar. */
  interface Library {
    /** Opens a queue with the default settings. */
    Driver open(UnifiedJedis redis, String name);

    Driver open(UnifiedJedis redis, String name, Duration delay, Duration mergeWindow);
  }

  /** What a task worker does with each id. */
  interface Task {
    void run() throws InterruptedException;
  }

  void add(String id);

  Future<?> addAsync(String id, byte[] payload);

  Future<?> addAsync(String id, byte[] payload, long version);

  int addBatch(List<String> ids);

  int addBatch(List<String> ids, Instant dueAt);

  int addDue(List<String> ids);

  int addAll(List<String> ids, byte[] payload);

  int addAll(List<String> ids, byte[] payload, long version);

  /** Adds ids that fall due a millisecond apart. */
  int addSpaced(List<String> ids, Instant first);

  int addSpaced(List<String> ids, Instant first, byte[] payload);

  /** Returns the size of the batch. */
  int poll();

  /** Returns the size of the batch, or 0 if nothing is due. */
  int claimAndAck() throws InterruptedException;

  /** The worker ends with the queue. */
  void startTaskWorker(int threads, Task task);

  /** Returns the number of ids that are pending or in flight. */
  long unfinished();

  /** Reports how many adds Redis has taken, whether they were new or repeats. */
  void onAdded(IntConsumer count);

  void onAcked(IntConsumer count);

  @Override
  void close();
}
