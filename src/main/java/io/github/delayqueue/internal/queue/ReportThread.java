package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.LoopFailures;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.base.Uninterruptibly;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends the reports of all queues of one client, one after another. So a thousand queues need one
 * thread, and a server that hangs holds up no report to another. It ends when none is planned.
 */
final class ReportThread {
  /** Nobody waits for a report longer than this, counted from the start of one that hangs. */
  private static final long LONGEST_WAIT_MILLIS = 1000;

  /** It is also the lock of all fields. */
  private static final IdentityHashMap<Object, ReportThread> BY_CLIENT = new IdentityHashMap<>();

  private static final class Turn {
    final Runnable report;
    Deadline due;
    boolean isDone;

    Turn(Runnable report, Deadline due) {
      this.report = report;
      this.due = due;
    }
  }

  private final Object client;
  private final Thread thread = Threads.daemon(new Thread(null, this::run, "", 0, false), "report");
  private final LoopFailures failures = new LoopFailures("The thread that sends reports");
  private final Map<Runnable, Turn> planned = new HashMap<>();

  /** When the report that is being sent counts as hanging. */
  private Deadline hangs = Deadline.NONE;

  private ReportThread(Object client) {
    this.client = client;
    thread.setContextClassLoader(ReportThread.class.getClassLoader());
  }

  /** Runs the report once within that time. Returns false if no thread can be started. */
  static boolean plan(Object client, Runnable report, long millis) {
    synchronized (BY_CLIENT) {
      ReportThread reports = of(client);
      if (reports != null) {
        reports.plan(report, millis);
      }
      return reports != null;
    }
  }

  /** Runs the report now, and waits a moment for it. */
  static void send(Object client, Runnable report, Deadline deadline) {
    Deadline end = deadline.within(LONGEST_WAIT_MILLIS);
    ReportThread reports;
    synchronized (BY_CLIENT) {
      reports = of(client);
      if (reports == null) {
        return;
      }
      Turn turn = reports.plan(report, 0);
      Uninterruptibly.await(() -> reports.await(turn, end));
      if (reports.equals(BY_CLIENT.get(client))) {
        return;
      }
    }
    Threads.join(List.of(reports.thread), end);
  }

  private static @Nullable ReportThread of(Object client) {
    return BY_CLIENT.computeIfAbsent(
        client,
        key -> {
          ReportThread reports = new ReportThread(client);
          return Threads.tryStart(reports.thread) ? reports : null;
        });
  }

  private Turn plan(Runnable report, long millis) {
    Turn turn = planned.computeIfAbsent(report, key -> new Turn(report, Deadline.NONE));
    turn.due = turn.due.within(millis);
    BY_CLIENT.notifyAll();
    return turn;
  }

  private void await(Turn turn, Deadline end) throws InterruptedException {
    while (!turn.isDone && !end.passed() && !hangs.passed()) {
      TimeUnit.NANOSECONDS.timedWait(
          BY_CLIENT, Math.min(end.remainingNanos(), hangs.remainingNanos()));
    }
  }

  private void run() {
    for (Turn turn = next(null); turn != null; turn = next(turn)) {
      try {
        turn.report.run();
      } catch (RuntimeException | Error e) {
        failures.survive(e);
      }
    }
  }

  /** Waits for the next turn. Returns null if there is none, and then takes no more. */
  private @Nullable Turn next(@Nullable Turn done) {
    synchronized (BY_CLIENT) {
      if (done != null) {
        done.isDone = true;
        hangs = Deadline.NONE;
        BY_CLIENT.notifyAll();
      }
      while (!planned.isEmpty()) {
        Turn first =
            planned.values().stream()
                .min(Comparator.comparingLong(turn -> turn.due.remainingNanos()))
                .orElseThrow();
        if (first.due.passed()) {
          hangs = Deadline.afterMillis(LONGEST_WAIT_MILLIS);
          return planned.remove(first.report);
        }
        try {
          TimeUnit.NANOSECONDS.timedWait(BY_CLIENT, first.due.remainingNanos());
        } catch (InterruptedException e) {
          // Other queues still need this thread.
        }
      }
      BY_CLIENT.remove(client);
      return null;
    }
  }
}
