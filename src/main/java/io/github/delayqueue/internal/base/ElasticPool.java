package io.github.delayqueue.internal.base;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on as few threads as keep them from waiting for each other, up to a limit.
 *
 * <p>The JDK's pools either start a thread for every task of a burst, or leave a task behind one
 * that blocks. This one calls up one thread at a time, and that thread calls up the next if tasks
 * are still waiting. So quick tasks share a few threads, and each slow one gets its own.
 */
final class ElasticPool {
  static final long IDLE_MILLIS = 5000;

  private final int maxThreads;
  private final ThreadFactory factory;

  private final ReentrantLock lock = new ReentrantLock();
  private final Queue<Runnable> tasks = new ArrayDeque<>();

  /** The thread that became idle last is called first, so that those not needed come to an end. */
  private final Deque<Condition> idle = new ArrayDeque<>();

  private int threads;
  private int runningTasks;
  private long finishedTasks;

  /** Whether a thread has been called up and has not yet looked at the tasks. */
  private boolean threadIsComing;

  private boolean keepsIdleThreads = true;

  ElasticPool(int maxThreads, ThreadFactory factory) {
    this.maxThreads = maxThreads;
    this.factory = factory;
  }

  /**
   * The task waits for its turn if every thread is busy. Callers bound the number of tasks. Returns
   * false if the pool has no thread and cannot start one.
   */
  boolean execute(Runnable task) {
    lock.lock();
    try {
      callUpThread();
      return threads > 0 && tasks.add(task);
    } finally {
      lock.unlock();
    }
  }

  /** Refuses the task if it would have to wait for another. */
  boolean tryExecute(Runnable task) {
    lock.lock();
    try {
      return runningTasks + tasks.size() < maxThreads && execute(task);
    } finally {
      lock.unlock();
    }
  }

  long finishedTasks() {
    lock.lock();
    try {
      return finishedTasks;
    } finally {
      lock.unlock();
    }
  }

  /** From now on a thread ends as soon as it finds no task. Tasks are still accepted. */
  void stopKeepingThreads() {
    lock.lock();
    try {
      keepsIdleThreads = false;
      idle.forEach(Condition::signal);
    } finally {
      lock.unlock();
    }
  }

  private void callUpThread() {
    if (threadIsComing) {
      return;
    }
    if (!idle.isEmpty()) {
      idle.pop().signal();
      threadIsComing = true;
    } else if (threads < maxThreads && Threads.tryStart(factory.newThread(this::work))) {
      threads++;
      threadIsComing = true;
    }
  }

  private void work() {
    Condition call = lock.newCondition();
    lock.lock();
    try {
      threadIsComing = false;
      for (Runnable task = next(call); task != null; task = next(call)) {
        runningTasks++;
        lock.unlock();
        try {
          run(task);
        } finally {
          lock.lock();
          runningTasks--;
          finishedTasks++;
        }
      }
    } finally {
      threads--;
      lock.unlock();
    }
  }

  /** Returns null if the thread should end. */
  private @Nullable Runnable next(Condition call) {
    while (tasks.isEmpty()) {
      if (!keepsIdleThreads) {
        return null;
      }
      idle.push(call);
      Deadline end = Deadline.afterMillis(IDLE_MILLIS);
      Uninterruptibly.await(
          () -> {
            while (keepsIdleThreads && idle.contains(call) && !end.passed()) {
              call.awaitNanos(end.remainingNanos());
            }
          });
      if (idle.remove(call)) {
        // Nobody has called this thread. Any task has another thread coming.
        return null;
      }
      threadIsComing = false;
    }
    if (tasks.size() > 1) {
      callUpThread();
    }
    return tasks.remove();
  }

  /** A task inherits nothing from the one before it. */
  static void run(Runnable task) {
    Thread thread = Thread.currentThread();
    ClassLoader loader = thread.getContextClassLoader();
    boolean unused = Thread.interrupted();
    try {
      task.run();
    } catch (Throwable failure) {
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    } finally {
      thread.setContextClassLoader(loader);
    }
  }
}
