package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.internal.base.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Runs the retries of Jedis's Cluster client, which borrow connections with a wait that may never
 * end (see {@link Server#borrow}). Only an interrupt ends that wait, and the application's threads
 * are not ours to interrupt. So the work gets a thread of its own, and the caller watches it.
 */
final class ClusterRetryThread {
  private static final long CHECK_MILLIS = 1000;

  /** In an outage every caller comes here, and they may be thousands of virtual threads. */
  private static final Semaphore THREADS = new Semaphore(256);

  private ClusterRetryThread() {}

  /** Returns only when the work has ended. Throws {@code withoutThread} if it cannot begin. */
  static <T> T run(Supplier<T> work, JedisException withoutThread) {
    CompletableFuture<T> result = new CompletableFuture<>();
    result.completeAsync(work, task -> runWatched(task, withoutThread));
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof JedisException failure
          && JedisErrors.isInterrupt(failure)
          && !Thread.currentThread().isInterrupted()) {
        throw new JedisConnectionException("the pool gave no connection");
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private static void runWatched(Runnable task, JedisException withoutThread) {
    if (!THREADS.tryAcquire()) {
      throw withoutThread;
    }
    boolean interrupted = false;
    try {
      Thread thread = Threads.daemon(new Thread(task), "cluster-retry");
      if (!Threads.tryStart(thread)) {
        throw withoutThread;
      }
      while (thread.isAlive()) {
        try {
          thread.join(CHECK_MILLIS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
        // A socket read and a pause between tries have time limits, and other thread states.
        if (interrupted || thread.getState() == Thread.State.WAITING) {
          thread.interrupt();
        }
      }
    } finally {
      THREADS.release();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
