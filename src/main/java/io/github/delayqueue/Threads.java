package io.github.delayqueue;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A queue's own threads: daemons that start when needed, and end when idle or at close. */
final class Threads {
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private final Set<Thread> started = ConcurrentHashMap.newKeySet();
  private final ExecutorService background =
      Executors.newCachedThreadPool(task -> track(new Thread(task), "io"));

  /** A fork-join pool adds a thread when a callback waits for another future, so none deadlocks. */
  private final ExecutorService callbacks =
      new ForkJoinPool(
          4,
          pool ->
              track(ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool), "callback"),
          null,
          true);

  static String name(String role) {
    return "delay-queue-" + role + "-" + NUMBERS.incrementAndGet();
  }

  static <T extends Thread> T daemon(T thread, String role) {
    thread.setName(name(role));
    thread.setDaemon(true);
    return thread;
  }

  /** A factory that lists its threads in {@code made}, so that their owner can wait for them. */
  static ThreadFactory daemons(String role, Set<Thread> made) {
    return task -> {
      Thread thread = daemon(new Thread(task), role);
      made.add(thread);
      return thread;
    };
  }

  static void checkInterrupt() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /** Waits for the threads, but never for the caller's own. Keeps an interrupt for the caller. */
  static void join(Collection<Thread> threads, Deadline deadline) {
    try {
      // A pool that is finishing its tasks may start more threads while we wait for the first.
      Set<Thread> joined = new HashSet<>(Set.of(Thread.currentThread()));
      for (int before = 0; joined.size() > before; ) {
        before = joined.size();
        for (Thread thread : List.copyOf(threads)) {
          if (thread.getState() != Thread.State.NEW && joined.add(thread)) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline.remainingNanos());
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private <T extends Thread> T track(T thread, String role) {
    started.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    started.add(thread);
    return daemon(thread, role);
  }

  /** Runs work that talks to Redis. */
  void inBackground(Runnable task) {
    execute(background, task);
  }

  /** Runs work that may run the caller's code. */
  void callBack(Runnable task) {
    execute(callbacks, task);
  }

  /** Work that was accepted just before close still has to be done, and somebody waits for it. */
  private static void execute(ExecutorService pool, Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }

  void close(Deadline deadline) {
    background.shutdownNow();
    callbacks.shutdown();
    join(started, deadline);
  }
}
