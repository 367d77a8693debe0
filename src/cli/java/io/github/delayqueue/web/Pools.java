package io.github.delayqueue.web;

import io.github.delayqueue.internal.base.Threads;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Thread pools that refuse a task when so many are waiting. */
final class Pools {
  private Pools() {}

  static ExecutorService of(String role, int threads, int waiting) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            waiting == 0 ? 0 : threads,
            threads,
            1,
            TimeUnit.MINUTES,
            waiting == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(waiting),
            task -> Threads.daemon(new Thread(task), "dashboard-" + role));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
