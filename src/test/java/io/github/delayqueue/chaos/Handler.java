package io.github.delayqueue.chaos;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.Journal.Event;
import io.github.delayqueue.chaos.Sender.Wave;
import io.github.delayqueue.chaos.Status.Count;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Records each call of one worker. Some fail, some take so long that their ids' follow-ups fall
 * due, and some outlast their first lease. Some tasks and counters die, and some jobs and counters
 * are snoozed.
 */
final class Handler implements QueueListener {
  private static final long STEP_MILLIS = 100;
  private static final long CONNECT_MILLIS = 10;
  private static final long COMMIT_NANOS = 20_000_000;
  private static final int SLOW_STEPS = 5;
  private static final int LONG_STEPS = 25;

  /** A batch that has been split this far is quick, or a few failures would stall the run. */
  private static final int SMALL_BATCH = 10;

  private static final Duration FOLLOW_UP_DELAY = Duration.ofMillis(1500);
  private static final Duration SNOOZE = Duration.ofMillis(150);

  @SuppressWarnings("ThreadLocalUsage") // A handler lives as long as its process.
  private final ThreadLocal<Journal> journals;

  /** What the thread's last call got, until the listener has heard of that call. */
  private static final ThreadLocal<List<Message>> UNTOLD = new ThreadLocal<>();

  /** Tasks that have succeeded, which the listener may hear of on any thread of their worker. */
  private static final Set<List<Message>> UNTOLD_SUCCESSES = ConcurrentHashMap.newKeySet();

  /** Far more than a process has threads. */
  private static final int MOST_UNTOLD = 500;

  private final DelayQueue queue;
  private final Holder holder;
  private final Switches switches;
  private final Status status;
  private final Random random;
  private final AtomicInteger connecting = new AtomicInteger();

  Handler(DelayQueue queue, Holder holder, Path directory, Status status, long seed) {
    this.queue = queue;
    this.holder = holder;
    this.status = status;
    journals = ThreadLocal.withInitial(() -> new Journal(directory));
    switches = new Switches(directory);
    random = new Random(seed);
  }

  void handle(List<Message> messages) throws InterruptedException {
    expectUntold(null);
    UNTOLD.set(holder.isReleased() ? null : messages);
    Journal journal = journals.get();
    journal.received(holder, messages);
    Event ending = Event.FAILED;
    try {
      if (holder.takesTasks() && switches.isDatabaseDown()) {
        connectInVain(messages.get(0));
      }
      if (holder == Holder.JOB_WORKER) {
        ending = runJob(messages.get(0));
      } else if (messages.get(0).id().startsWith(Incrementer.COUNTER)) {
        ending = count(messages, journal);
      } else {
        ending = work(messages, journal);
      }
    } finally {
      journal.write(ending);
    }
    if (ending != Event.HANDLED) {
      throw NewerExceptions.of(ending);
    }
    if (holder.takesTasks()) {
      UNTOLD.remove();
      UNTOLD_SUCCESSES.add(messages);
      expect(UNTOLD_SUCCESSES.size() <= MOST_UNTOLD, "No listener has heard of many tasks");
    }
    status.add(
        switch (holder) {
          case TASK_WORKER -> Count.HANDLED_TASKS;
          case JOB_WORKER -> Count.HANDLED_JOBS;
          case BATCH_WORKER, FIRST_RELEASE, LAST_RELEASE -> Count.HANDLED_BATCHES;
        },
        1);
  }

  /** A class of its own, which a process of a released jar never loads. */
  private static final class NewerExceptions {
    static RuntimeException of(Event ending) {
      return ending == Event.SNOOZED
          ? new SnoozeException(SNOOZE)
          : new PermanentFailureException(null);
    }
  }

  /** Takes a moment, so that a worker which does more than probe has several such calls at once. */
  private void connectInVain(Message task) throws InterruptedException {
    boolean isAlone = connecting.getAndIncrement() == 0;
    try {
      Thread.sleep(CONNECT_MILLIS);
    } finally {
      connecting.decrementAndGet();
    }
    if (!isAlone) {
      status.raise(
          holder == Holder.JOB_WORKER ? Count.JOBS_CLAIMED_UP_TO : Count.TASKS_CLAIMED_UP_TO,
          task.token());
    }
  }

  private Event runJob(Message job) throws InterruptedException {
    useDatabase();
    // If all jobs were quick, a group's rate alone would keep it within its limit.
    boolean isSlow = job.id().indexOf(Setup.SEPARATOR) >= 0 && random.nextInt(8) == 0;
    Thread.sleep(isSlow ? 2 * STEP_MILLIS : 20);
    useDatabase();
    return switch (random.nextInt(12)) {
      case 0 -> throw new IllegalStateException("This call fails on purpose");
      case 1 -> Event.SNOOZED;
      case 2 -> Event.DIED;
      default -> Event.HANDLED;
    };
  }

  private Event work(List<Message> messages, Journal journal) throws InterruptedException {
    useDatabase();
    boolean isQuick = holder != Holder.TASK_WORKER && messages.size() < SMALL_BATCH;
    int steps = isQuick ? 0 : someSteps();
    boolean fails = random.nextInt(50) == 0;
    if (fails || steps == LONG_STEPS) {
      addFollowUp(messages, journal);
    }
    // A task that takes no time ends before its claim has been shared out, and another thread acks
    // it.
    if (holder != Holder.TASK_WORKER || random.nextInt(3) > 0) {
      Thread.sleep(isQuick ? 1 : 20);
    }
    for (int i = 0; i < steps; i++) {
      Thread.sleep(STEP_MILLIS);
      journal.write(Event.STEP);
      useDatabase();
    }
    if (fails) {
      throw new IllegalStateException("This call fails on purpose");
    }
    useDatabase();
    // In a worker with recur, every dead letter is one of a series. These are ordinary ones.
    boolean mayDie =
        holder == Holder.TASK_WORKER && messages.get(0).id().startsWith(Producer.PLAIN);
    return mayDie && random.nextInt(4) == 0 ? Event.DIED : Event.HANDLED;
  }

  private Event count(List<Message> messages, Journal journal) throws InterruptedException {
    work(messages, journal);
    int chance = random.nextInt(20);
    // A redrive would count a committed write again. Nobody has committed before the first claim.
    if (chance == 0 && messages.stream().allMatch(one -> one.sequence() == one.token())) {
      return Event.DIED;
    } else if (chance == 1) {
      return Event.SNOOZED;
    }
    // No interrupt stops a statement that is on its way, so it can land after the lease is lost.
    LockSupport.parkNanos(COMMIT_NANOS);
    journal.committed(messages);
    return switch (chance) {
      case 2, 3 -> throw new IllegalStateException("This call fails after its commit");
      case 4 -> Event.SNOOZED;
      default -> Event.HANDLED;
    };
  }

  private int someSteps() {
    int chance = random.nextInt(100);
    return chance == 0 ? LONG_STEPS : chance < 8 ? SLOW_STEPS : 0;
  }

  private void useDatabase() {
    if (switches.isDatabaseDown()) {
      throw new IllegalStateException("The database is down");
    }
  }

  /** The attempt may well come back before this is due, and must not take it along. */
  private void addFollowUp(List<Message> messages, Journal journal) {
    List<String> ids =
        messages.stream().map(Message::id).filter(id -> id.startsWith(Producer.SINGLE)).toList();
    if (!ids.isEmpty()) {
      Wave wave = new Wave(ids, Journal.now(), Kind.FOLLOW_UP, Optional.of(FOLLOW_UP_DELAY));
      new Sender(queue, journal, status).add(wave);
    }
  }

  void rejected(Message message) {
    journals.get().rejected(holder, message);
  }

  @Override
  public void handled(Batch batch, Duration took, Throwable failure) {
    if (!UNTOLD_SUCCESSES.remove(batch.messages())) {
      expectUntold(batch.messages());
      UNTOLD.remove();
    }
  }

  private static void expectUntold(List<Message> expected) {
    expect(
        Objects.equals(UNTOLD.get(), expected),
        "The handler got " + UNTOLD.get() + ", not " + expected);
  }

  /** Ends the process, since the library would only log what a handler or a listener throws. */
  private static void expect(boolean holds, String otherwise) {
    if (!holds) {
      Thread.getDefaultUncaughtExceptionHandler()
          .uncaughtException(Thread.currentThread(), new AssertionError(otherwise));
    }
  }

  /** The thread that settles a call hears of this, before it takes its next. */
  @Override
  public void retried(int count) {
    journals.get().write(Event.RETRIED);
  }

  @Override
  public void circuitOpened() {
    status.add(Count.OPENED_BREAKERS, 1);
  }

  @Override
  public void circuitClosed() {
    status.add(Count.CLOSED_BREAKERS, 1);
  }
}
