package io.github.delayqueue.internal.base;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JDK thread pool whose threads are daemons, start when needed, and end when idle. */
public final class DaemonPool {
  private static final long IDLE_MILLIS = 5000;

  /** It inherits nothing, since any thread may be the one that starts it. */
  static final class PoolThread extends Thread {
    final int depth;

    PoolThread(Runnable work, int depth) {
      super(null, work, "", 0, false);
      this.depth = depth;
    }
  }

  private final @Nullable ClassLoader applicationLoader =
      Thread.currentThread().getContextClassLoader();
  private final Set<Thread> threads =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final ThreadPoolExecutor executor;

  /** Runs each task at once, or refuses it if {@code maxThreads} are busy. */
  public static DaemonPool withoutQueue(String role, int maxThreads) {
    return new DaemonPool(role, 0, 0, maxThreads, new SynchronousQueue<>());
  }

  /** A task waits for its turn if every thread is busy. Callers bound the number of tasks. */
  static DaemonPool withQueue(String role, int depth, int maxThreads) {
    return new DaemonPool(role, depth, maxThreads, maxThreads, new LinkedBlockingQueue<>());
  }

  DaemonPool(String role, int depth, int core, int max, BlockingQueue<Runnable> queue) {
    executor =
        new ThreadPoolExecutor(
            core,
            max,
            IDLE_MILLIS,
            TimeUnit.MILLISECONDS,
            queue,
            work -> newThread(work, role, depth));
    executor.allowCoreThreadTimeOut(true);
  }

  /**
   * Returns false, and never runs the task, if it is refused or no thread can be started for it.
   */
  public boolean execute(Runnable task) {
    // The executor may queue the task before it fails, and another thread may take it from there.
    AtomicBoolean isTaken = new AtomicBoolean();
    Runnable tidy =
        () -> {
          if (!isTaken.getAndSet(true)) {
            runAndTidyUp(task);
          }
        };
    try {
      executor.execute(tidy);
      return true;
    } catch (OutOfMemoryError | RejectedExecutionException noThread) {
      executor.remove(tidy);
      return isTaken.getAndSet(true);
    }
  }

  /** From now on a thread ends as soon as it finds no task. Tasks are still accepted. */
  public void stopKeepingThreads() {
    executor.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
  }

  public List<Thread> liveThreads() {
    return Stream.of(threads.toArray(new Thread[0])).filter(Thread::isAlive).toList();
  }

  long finishedTasks() {
    return executor.getCompletedTaskCount();
  }

  /** A task leaves nothing on the thread for the next. */
  static void runAndTidyUp(Runnable task) {
    Thread thread = Thread.currentThread();
    ClassLoader loader = thread.getContextClassLoader();
    try {
      task.run();
    } catch (Throwable failure) {
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    } finally {
      thread.setContextClassLoader(loader);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // It would otherwise be that of the starting thread.
  private Thread newThread(Runnable work, String role, int depth) {
    Thread thread = Threads.daemon(new PoolThread(work, depth), role);
    thread.setContextClassLoader(applicationLoader);
    thread.setPriority(Thread.NORM_PRIORITY);
    threads.add(thread);
    return thread;
  }
}
