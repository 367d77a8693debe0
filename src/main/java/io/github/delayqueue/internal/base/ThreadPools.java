package io.github.delayqueue.internal.base;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A queue's own threads: daemons that start when needed, and end when idle or at close.
 *
 * <p>A callback may add an id and wait for that add's own callback. In one bounded pool, enough
 * such callbacks would wait for each other for ever. So each thread has a <i>depth</i>. It is 0 for
 * the application's threads, and what answers an add runs one deeper than the thread that made the
 * add, up to {@link #MAX_DEPTH}. Each depth has its own pools.
 */
public final class ThreadPools {
  public static final int MAX_DEPTH = 3;

  private static final int LISTENER_THREADS = 8;
  private static final int CALLBACK_THREADS = 32;
  private static final int LEAST_FAN_OUT_THREADS = 32;

  /** How long close waits for tasks when none of them comes to an end. */
  private static final long STUCK_MILLIS = 2000;

  private static final long CHECK_MILLIS = 20;

  private static final class PoolThread extends Thread {
    final int depth;
    final boolean runsUsersCode;

    /** It inherits no thread-local values, since any thread may be the one that starts it. */
    PoolThread(Runnable work, int depth, boolean runsUsersCode) {
      super(null, work, "", 0, false);
      this.depth = depth;
      this.runsUsersCode = runsUsersCode;
    }
  }

  private final @Nullable ClassLoader applicationLoader =
      Thread.currentThread().getContextClassLoader();
  private final Set<PoolThread> started =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final List<ElasticPool> all = new ArrayList<>();
  private final ThreadPoolExecutor background;
  private final ElasticPool fanOut;

  /** By the depth of the thread that made the add. */
  private final List<ElasticPool> listeners = new ArrayList<>();

  private final List<ElasticPool> callbacks = new ArrayList<>();

  /** Work for listeners and callbacks that found no thread. */
  private final Queue<Runnable> unserved = new ConcurrentLinkedQueue<>();

  public ThreadPools(int shards) {
    background =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            ElasticPool.IDLE_MILLIS,
            TimeUnit.MILLISECONDS,
            new SynchronousQueue<>(),
            work -> track(new PoolThread(work, 0, false), "io"));
    fanOut = pool("fan-out", Math.max(LEAST_FAN_OUT_THREADS, shards), 0);
    for (int depth = 1; depth <= MAX_DEPTH; depth++) {
      listeners.add(pool("listener", LISTENER_THREADS, depth));
      callbacks.add(pool("callback", CALLBACK_THREADS, depth));
    }
  }

  /** The depth of the current thread, whichever queue it belongs to. */
  public static int depth() {
    return Thread.currentThread() instanceof PoolThread thread ? thread.depth : 0;
  }

  public static boolean isPoolThread() {
    return Thread.currentThread() instanceof PoolThread;
  }

  /**
   * Runs work that talks to Redis, at once and whatever else is running. Each caller keeps its own
   * tasks to a few per shard. Close interrupts them. Returns false if no thread can be started.
   */
  public boolean inBackground(Runnable task) {
    try {
      background.execute(
          () -> {
            task.run();
            runUnserved();
          });
      return true;
    } catch (OutOfMemoryError | RejectedExecutionException noMoreThreads) {
      return false;
    }
  }

  /** Runs one shard's part of a call when a thread is free, or returns false if there is none. */
  public boolean fanOut(Runnable task) {
    return fanOut.execute(task);
  }

  /** Runs one shard's part of a call, or returns false if no thread is free. */
  public boolean tryFanOut(Runnable task) {
    return fanOut.tryExecute(task);
  }

  /** Runs work that calls listeners. It never waits behind a callback. */
  public void callListeners(int callersDepth, Runnable task) {
    serve(
        listeners,
        callersDepth,
        () -> {
          task.run();
          runUnserved();
        });
  }

  /** Runs work that completes a future, and so runs its callbacks. */
  public void callBack(int callersDepth, Runnable task) {
    serve(callbacks, callersDepth, task);
  }

  private void serve(List<ElasticPool> byDepth, int callersDepth, Runnable task) {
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
      ElasticPool.run(task);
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
    all.forEach(ElasticPool::stopKeepingThreads);
    background.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    List.copyOf(started).stream()
        .filter(thread -> !thread.runsUsersCode)
        .forEach(Thread::interrupt);
    if (!(Thread.currentThread() instanceof PoolThread own && started.contains(own))) {
      Uninterruptibly.await(() -> awaitThreads(deadline));
    }
  }

  private void awaitThreads(Deadline deadline) throws InterruptedException {
    long finished = -1;
    Deadline stuck = deadline;
    while (!stuck.passed()) {
      // A thread may start another just before it ends, so the set is read twice.
      Optional<PoolThread> thread = threadToAwait().or(this::threadToAwait);
      if (thread.isEmpty()) {
        return;
      }
      thread.get().join(CHECK_MILLIS);
      long finishedNow =
          background.getCompletedTaskCount()
              + all.stream().mapToLong(ElasticPool::finishedTasks).sum();
      if (finishedNow != finished) {
        finished = finishedNow;
        stuck = deadline.within(STUCK_MILLIS);
      }
    }
  }

  private Optional<PoolThread> threadToAwait() {
    return List.copyOf(started).stream()
        .filter(thread -> thread.isAlive() && !Threads.isExiting(thread))
        .findAny();
  }

  private ElasticPool pool(String role, int maxThreads, int depth) {
    ElasticPool pool =
        new ElasticPool(maxThreads, work -> track(new PoolThread(work, depth, true), role));
    all.add(pool);
    return pool;
  }

  @SuppressWarnings("ThreadPriorityCheck") // It would otherwise be that of the starting thread.
  private Thread track(PoolThread thread, String role) {
    thread.setContextClassLoader(applicationLoader);
    thread.setPriority(Thread.NORM_PRIORITY);

    started.add(thread);
    return Threads.daemon(thread, role);
  }
}
