package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Clients.KEY;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * When the ids of a lateness turn are added, and to which queue. The queues take ids in turn, and
 * are so many that each is empty again before its next: every add must wake a consumer.
 */
record Schedule(int ids, int gapMicros, int aheadMillis) {
  static final int QUEUES = 25;

  interface Adder {
    void add(int queue, long dueAt);
  }

  /** Each turn has its own queues, so that no read or subscription of the last can reach them. */
  static List<TimedQueue> open(TimedQueue.Kind kind, int turn, Clients clients) {
    return IntStream.range(0, QUEUES)
        .mapToObj(i -> kind.open(clients, KEY + turn + "-" + i))
        .toList();
  }

  void play(Adder adder) {
    for (int i = 0; i < ids; i++) {
      adder.add(i % QUEUES, System.currentTimeMillis() + aheadMillis);
      // A gap from the end of the add, so that a stall never bunches the adds that follow it.
      long next = System.nanoTime() + gapMicros * 1000L;
      while (System.nanoTime() < next) {
        LockSupport.parkNanos(next - System.nanoTime());
      }
    }
  }
}
