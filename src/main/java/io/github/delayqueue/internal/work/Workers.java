package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.queue.Reporter;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The running workers of a queue, so that closing the queue closes them. */
public final class Workers {
  public static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  private final WorkContext context;
  private final Lifetime acceptingWorkers;
  private final Reporter reporter;
  private final Set<WorkerLoop> running = ConcurrentHashMap.newKeySet();

  public Workers(WorkContext context, Reporter reporter) {
    this.reporter = reporter;
    this.context = context;
    acceptingWorkers = new Lifetime(context.queue().subject());
  }

  public WorkerLoop start(WorkerOptions options) {
    WorkerLoop worker;
    synchronized (this) {
      acceptingWorkers.checkOpen();
      worker = new WorkerLoop(context, options, reporter, running::remove);
      running.add(worker);
    }
    try {
      worker.start();
      return worker;
    } catch (RuntimeException | Error e) {
      // The caller gets no worker, and so could not close the threads that have started.
      worker.close(Deadline.after(CLOSE_TIMEOUT));
      throw e;
    }
  }

  public boolean isAnyBreakerOpen() {
    return running.stream().anyMatch(WorkerLoop::isBreakerOpen);
  }

  public void close() {
    synchronized (this) {
      acceptingWorkers.close();
    }
    Deadline deadline = Deadline.after(CLOSE_TIMEOUT);
    running.forEach(WorkerLoop::stopClaiming);
    Closers.runClose(() -> List.copyOf(running).forEach(worker -> worker.close(deadline)));
  }
}
