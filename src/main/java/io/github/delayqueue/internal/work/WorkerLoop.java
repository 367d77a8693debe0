package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.ProcessName;
import io.github.delayqueue.internal.base.Release;
import io.github.delayqueue.internal.base.ThrottledWarning;
import io.github.delayqueue.internal.queue.Reporter;
import io.github.delayqueue.internal.store.WorkerState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The threads of one worker: each takes a call from the dispatcher, runs it, and starts again. */
public final class WorkerLoop {
  /** A worker replaces this many stuck threads, or as many as it has if that is more. */
  private static final int LEAST_REPLACEMENTS = 16;

  private final WorkerOptions options;
  private final Consumer<WorkerLoop> onClosed;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final LeaseKeeper keeper;
  private final Dispatcher dispatcher;
  private final Reporter reporter;
  private final String reportId;
  private final ThrottledWarning failures = new ThrottledWarning();
  private final ThrottledWarning stuckThreads = new ThrottledWarning();

  WorkerLoop(
      WorkContext context,
      WorkerOptions options,
      Reporter reporter,
      Consumer<WorkerLoop> onClosed) {
    this.reporter = reporter;
    this.options = options;
    this.onClosed = onClosed;
    for (int i = 0; i < options.threads(); i++) {
      threads.add(newThread(() -> true));
    }
    keeper = new LeaseKeeper(context, options.work(), this::replaceThread);
    dispatcher = new Dispatcher(context, options, keeper);
    reportId = reporter.addWorker(() -> state(context.settings().lingerMillis));
  }

  void start() {
    List.copyOf(threads).forEach(Thread::start);
  }

  public boolean isRunning() {
    return !dispatcher.isStopped();
  }

  public void close(Deadline deadline) {
    Closers.runClose(() -> closeThreads(deadline));
    reporter.removeWorker(reportId, deadline);
    onClosed.accept(this);
  }

  boolean isBreakerOpen() {
    return dispatcher.isBreakerOpen();
  }

  void stopClaiming() {
    dispatcher.stop();
  }

  private WorkerState state(long lingerMillis) {
    boolean isTaskWorker = options.work().unit() == Work.Unit.TASK;
    return new WorkerState(
        Release.VERSION,
        isTaskWorker,
        options.threads(),
        Math.min(options.threads(), keeper.inHand().size()),
        isTaskWorker ? 0 : lingerMillis,
        dispatcher.isBreakerOpen(),
        ProcessName.get());
  }

  private Thread newThread(BooleanSupplier isNeeded) {
    Runnable life =
        () -> {
          if (isNeeded.getAsBoolean()) {
            Closers.runAsWorker(this::work);
          }
        };
    return Checks.notNull(options.threadFactory().newThread(life), "the factory's thread");
  }

  private void replaceThread(SupervisedCall stuck) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    int limit = Math.max(LEAST_REPLACEMENTS, options.threads());
    if (threads.size() >= options.threads() + limit) {
      stuckThreads.warn(
          "A worker has replaced "
              + limit
              + " stuck threads, and replaces no more until one of them ends");
    } else if (isRunning()) {
      try {
        Thread thread = newThread(stuck.thread::replace);
        thread.start();
        threads.add(thread);
      } catch (RuntimeException | Error e) {
        stuckThreads.warn("A worker cannot replace a stuck thread", e);
      }
    }
  }

  private void work() {
    List<Runnable> news = new ArrayList<>();
    SupervisedCall last = null;
    for (long pauseMillis = 0; ; ) {
      try {
        tell(news);
        if (pauseMillis > 0 && isRunning()) {
          dispatcher.pause(pauseMillis);
        }
        SupervisedCall succeeded = last != null && last.awaitsAck() ? last : null;
        last = null;
        Dispatcher.Job job = dispatcher.next(succeeded, news);
        if (job == null && news.isEmpty()) {
          return;
        } else if (job != null) {
          last = job instanceof Dispatcher.Run run ? run.call() : null;
          handle(job, news);
        }
        if (last != null && last.thread.isReplaced()) {
          return;
        }
        pauseMillis = 0;
      } catch (InterruptedException e) {
        // An interrupt ends this wait; whether the worker ends is for close to say.
        pauseMillis = 0;
      } catch (RuntimeException | Error e) {
        if (!Thread.interrupted() && isRunning()) {
          failures.warn("A worker cannot claim, and keeps trying: " + Log.escape(e.toString()));
        }
        pauseMillis = Math.min(5000, Math.max(100, 2 * pauseMillis));
      }
    }
  }

  private static void tell(List<Runnable> news) {
    try {
      news.forEach(Runnable::run);
    } finally {
      news.clear();
    }
  }

  private void handle(Dispatcher.Job job, List<Runnable> news) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      boolean unused = Thread.interrupted();
      if (job instanceof Dispatcher.Run run) {
        run(run.call(), news);
      } else if (job instanceof Dispatcher.Ack ack) {
        ack(ack.tasks());
      }
    } finally {
      Thread.currentThread().setContextClassLoader(loader);
    }
  }

  private void run(SupervisedCall supervised, List<Runnable> news) {
    try {
      if (isRunning()) {
        keeper.ensureWatched(supervised);
        supervised.run(() -> tell(news));
      } else {
        supervised.release();
      }
    } finally {
      if (!supervised.awaitsAck()) {
        keeper.remove(supervised);
      }
    }
  }

  private void ack(List<SupervisedCall> tasks) {
    Runnable results;
    try {
      results = SupervisedCall.ack(tasks);
    } finally {
      dispatcher.acked(tasks);
      tasks.forEach(keeper::remove);
    }
    results.run();
  }

  private void closeThreads(Deadline deadline) {
    long millis = TimeUnit.NANOSECONDS.toMillis(deadline.remainingNanos());
    long reserve = Math.min(millis / 4, 1000);
    Deadline toInterrupt = Deadline.afterMillis(millis - reserve);
    Deadline toRelease = Deadline.afterMillis(millis - reserve / 2);
    Set<Thread> excused = new HashSet<>();

    stopClaiming();
    Closers.join(threads, excused, toInterrupt);
    keeper.inHand().stream()
        .filter(call -> !call.thread.isOneOf(excused))
        .forEach(SupervisedCall::abandon);
    threads.stream().filter(thread -> !excused.contains(thread)).forEach(Thread::interrupt);
    Closers.join(threads, excused, toRelease);
    keeper.releaseAbandoned();
    keeper.close(deadline);
    Closers.join(threads, excused, deadline);
    dispatcher.leaveWaitingRoom(deadline);
  }
}
