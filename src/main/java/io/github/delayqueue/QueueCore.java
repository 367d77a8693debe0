package io.github.delayqueue;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The parts that a queue and its views share, and the order in which they close. */
final class QueueCore {
  private static final long SEND_AT_CLOSE_MILLIS = 10_000;

  final String name;
  final Shards shards;
  final Writer writer;
  final Dequeuer dequeuer;

  private final Set<Worker> workers = ConcurrentHashMap.newKeySet();
  private boolean closing;

  QueueCore(String name, Shards shards) {
    this.name = name;
    this.shards = shards;
    writer = new Writer(shards);
    dequeuer = new Dequeuer(shards);
  }

  synchronized void remember(Worker worker) {
    if (closing) {
      throw RedisErrors.closed(shards.runner.subject);
    }
    workers.add(worker);
  }

  void forget(Worker worker) {
    workers.remove(worker);
  }

  void close() {
    synchronized (this) {
      closing = true;
    }
    // Workers go first, because their handlers may still add.
    Deadline forWorkers = Deadline.after(Worker.CLOSE_TIMEOUT);
    workers.forEach(Worker::stopClaiming);
    List.copyOf(workers).forEach(worker -> worker.close(forWorkers));

    Deadline deadline = Deadline.afterMillis(SEND_AT_CLOSE_MILLIS);
    shards.shut();
    writer.close(deadline);
    shards.rooms.stopListening(deadline);
    shards.threads.close(deadline);
  }
}
