package io.github.delayqueue.internal.base;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A queue's own threads.
 *
 * <p>A callback may add an id and wait for that add's own callback. In one bounded pool, enough
 * such callbacks would wait for each other for ever. So each thread has a <i>depth</i>. It is 0 for
 * the application's threads, and what answers an add runs one deeper than the thread that made the
 * add, up to {@link #MAX_DEPTH}. Each depth has its own pools. A {@code ForkJoinPool} would need no
 * depths, but starts a thread for every callback that waits, which makes hundreds. With a limit on
 * its threads, it hangs.
 */
public final class ThreadPools {
  public static final int MAX_DEPTH = 3;

  private static final int LISTENER_THREADS = 8;
  private static final int CALLBACK_THREADS = 32;
  private static final int LEAST_FAN_OUT_THREADS = 32;

  /** How long close waits for tasks when none of them comes to an end. */
  private static final long STUCK_MILLIS = 2000;

  private static final long CHECK_MILLIS = 20;

  private final List<DaemonPool> all = new ArrayList<>();
  private final DaemonPool background = listed(DaemonPool.withoutQueue("io", Integer.MAX_VALUE));
  private final DaemonPool fanOut;

  /** The threads of {@link #fanOut} that have no task. It is negative while tasks wait. */
  private final AtomicInteger freeForFanOut;

  /** By the depth of the thread that made the add. */
  private final List<DaemonPool> listeners = new ArrayList<>();

  private final List<DaemonPool> callbacks = new ArrayList<>();

  /** Work for listeners and callbacks that found no thread. */
  private final Queue<Runnable> unserved = new ConcurrentLinkedQueue<>();

  public ThreadPools(int shards) {
    freeForFanOut = new AtomicInteger(Math.max(LEAST_FAN_OUT_THREADS, shards));
    fanOut = listed(DaemonPool.withQueue("fan-out", 0, freeForFanOut.get()));
    for (int depth = 1; depth <= MAX_DEPTH; depth++) {
      listeners.add(listed(DaemonPool.withQueue("listener", depth, LISTENER_THREADS)));
      callbacks.add(listed(DaemonPool.withQueue("callback", depth, CALLBACK_THREADS)));
    }
  }

  /** The depth of the current thread, whichever queue it belongs to. */
  public static int depth() {
    return Thread.currentThread() instanceof DaemonPool.PoolThread thread ? thread.depth : 0;
  }

  public static boolean isPoolThread() {
    return Thread.currentThread() instanceof DaemonPool.PoolThread;
  }

  /**
   * Runs work that talks to Redis, at once and whatever else is running. Each caller keeps its own
   * tasks to a few per shard. Close interrupts them. Returns false if no thread can be started.
   */
  public boolean inBackground(Runnable task) {
    return background.execute(thenUnserved(task));
  }

  /** Runs one shard's part of a call when a thread is free, or returns false if there is none. */
  public boolean fanOut(Runnable task) {
    return fanOut(task, true);
  }

  private boolean fanOut(Runnable task, boolean mayWait) {
    boolean isTaken =
        (freeForFanOut.getAndDecrement() > 0 || mayWait)
            && fanOut.execute(
                () -> {
                  try {
                    task.run();
                  } finally {
                    freeForFanOut.incrementAndGet();
                  }
                });
    freeForFanOut.addAndGet(isTaken ? 0 : 1);
    return isTaken;
  }

  /** Runs one shard's part of a call, or returns false if no thread is free. */
  public boolean tryFanOut(Runnable task) {
    return fanOut(task, false);
  }

  /** Runs work that calls listeners. It never waits behind a callback. */
  public void callListeners(int callersDepth, Runnable task) {
    serve(listeners, callersDepth, thenUnserved(task));
  }

  /** Runs work that completes a future, and so runs its callbacks. */
  public void callBack(int callersDepth, Runnable task) {
    serve(callbacks, callersDepth, task);
  }

  private void serve(List<DaemonPool> byDepth, int callersDepth, Runnable task) {
    if (!byDepth.get(Math.min(callersDepth, MAX_DEPTH - 1)).execute(task)) {
      unserved.add(task);
    }
  }

  /**
   * Runs the listeners and callbacks for which no thread could be started. A thread that may have
   * left some calls this once it holds no lock and no write waits for it.
   */
  public void runUnserved() {
    for (Runnable task = unserved.poll(); task != null; task = unserved.poll()) {
      boolean interrupted = Thread.interrupted();
      DaemonPool.runAndTidyUp(task);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Waits for the threads while their tasks make progress. A callback or a listener that closes the
   * queue waits for none, since the others may be waiting for it.
   */
  public void close(Deadline deadline) {
    runUnserved();
    all.forEach(DaemonPool::stopKeepingThreads);
    background.liveThreads().forEach(Thread::interrupt);
    if (liveThreads().noneMatch(Thread.currentThread()::equals)) {
      Uninterruptibly.await(() -> awaitThreads(deadline));
    }
  }

  private void awaitThreads(Deadline deadline) throws InterruptedException {
    long finished = -1;
    Deadline stuck = deadline;
    while (!stuck.passed()) {
      // A thread may start another just before it ends, so the set is read twice.
      Optional<Thread> thread = threadToAwait().or(this::threadToAwait);
      if (thread.isEmpty()) {
        return;
      }
      thread.get().join(CHECK_MILLIS);
      long finishedNow = all.stream().mapToLong(DaemonPool::finishedTasks).sum();
      if (finishedNow != finished) {
        finished = finishedNow;
        stuck = deadline.within(STUCK_MILLIS);
      }
    }
  }

  private Optional<Thread> threadToAwait() {
    return liveThreads().filter(thread -> !Threads.isExiting(thread)).findAny();
  }

  private Stream<Thread> liveThreads() {
    return all.stream().flatMap(pool -> pool.liveThreads().stream());
  }

  private Runnable thenUnserved(Runnable task) {
    return () -> {
      task.run();
      runUnserved();
    };
  }

  private DaemonPool listed(DaemonPool pool) {
    all.add(pool);
    return pool;
  }
}
