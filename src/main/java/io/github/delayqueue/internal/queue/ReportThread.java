package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.LoopFailures;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.base.Uninterruptibly;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends the reports of all queues of one client, one after another. So a thousand queues need one
 * thread, and a server that hangs holds up no other client's reports. It ends when none is waiting.
 */
final class ReportThread {
  /** Longer than the default socket timeout, so that a close leaves no thread behind. */
  private static final long LONGEST_WAIT_MILLIS = 3000;

  /** After a close has waited so long, the client's other closes report nothing for a while. */
  private static final long SLOW_MILLIS = 1000;

  private static final long SILENCE_MILLIS = 30_000;
  private static final Map<Object, Deadline> SILENT_UNTIL =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** It is also the lock of all fields. */
  private static final IdentityHashMap<Object, ReportThread> BY_CLIENT = new IdentityHashMap<>();

  private static final LoopFailures FAILURES = new LoopFailures("The thread that sends reports");

  private final Object client;
  private final Thread thread = Threads.daemon(new Thread(null, this::run, "", 0, false), "report");
  private final Set<Runnable> waiting = new LinkedHashSet<>();
  private @Nullable Runnable running;

  private ReportThread(Object client) {
    this.client = client;
    thread.setContextClassLoader(ReportThread.class.getClassLoader());
  }

  /** Lets the report run once more. Returns null if no thread can be started. */
  static @Nullable ReportThread submit(Object client, Runnable report) {
    synchronized (BY_CLIENT) {
      ReportThread reports = BY_CLIENT.computeIfAbsent(client, ReportThread::start);
      if (reports != null) {
        reports.waiting.add(report);
      }
      return reports;
    }
  }

  /** For a close. Also waits for the report, and for the thread if that was its last. */
  static void submitAndWait(Object client, Runnable report, Deadline deadline) {
    if (!SILENT_UNTIL.getOrDefault(client, Deadline.afterMillis(0)).passed()) {
      return;
    }
    Deadline slow = Deadline.afterMillis(SLOW_MILLIS);
    Deadline end = deadline.within(LONGEST_WAIT_MILLIS);
    ReportThread reports = submit(client, report);
    if (reports != null) {
      Uninterruptibly.await(() -> reports.await(report, end));
    }
    if (slow.passed()) {
      SILENT_UNTIL.put(client, Deadline.afterMillis(SILENCE_MILLIS));
    }
  }

  private static @Nullable ReportThread start(Object client) {
    ReportThread reports = new ReportThread(client);
    return Threads.tryStart(reports.thread) ? reports : null;
  }

  private void await(Runnable report, Deadline end) throws InterruptedException {
    synchronized (BY_CLIENT) {
      while ((waiting.contains(report) || report.equals(running)) && !end.passed()) {
        TimeUnit.NANOSECONDS.timedWait(BY_CLIENT, end.remainingNanos());
      }
      if (equals(BY_CLIENT.get(client))) {
        return;
      }
    }
    Threads.join(List.of(thread), end);
  }

  private void run() {
    for (Runnable report = next(); report != null; report = next()) {
      try {
        report.run();
      } catch (RuntimeException | Error e) {
        FAILURES.survive(e);
      }
    }
  }

  /** Returns null if no report is waiting, and then this object takes no more. */
  private @Nullable Runnable next() {
    synchronized (BY_CLIENT) {
      running = waiting.stream().findFirst().orElse(null);
      waiting.remove(running);
      if (running == null) {
        BY_CLIENT.remove(client);
      }
      BY_CLIENT.notifyAll();
      return running;
    }
  }
}
