package io.github.delayqueue.chaos;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Verb;
import io.github.delayqueue.chaos.Sender.Wave;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** One round at each call: adds tasks and series, and cancels, runs and redrives recent ones. */
final class Scheduler implements Runnable {
  /** Begins every id of the queue of jobs. */
  static final String JOB = "j";

  private static final int TASKS_A_ROUND = 3;

  /** Of so many, most are still in the queue. */
  private static final int RECENT = 8;

  private static final int GROUPS_OF_SERIES = 6;
  private static final int SMALL_GROUPS = 200;

  private final Sender sender;
  private final boolean hasGroups;
  private final Random random;

  /** Only acknowledged adds, since one that failed may land after a cancel. */
  private final List<String> recentTasks = new ArrayList<>();

  private final List<String> recentSeries = new ArrayList<>();
  private long ids;

  Scheduler(Sender sender, boolean hasGroups, long seed) {
    this.sender = sender;
    this.hasGroups = hasGroups;
    random = new Random(seed);
  }

  @Override
  public void run() {
    for (int i = 0; i < TASKS_A_ROUND; i++) {
      addTask();
    }
    cancelOneOf(recentTasks);
    runOneOf(random.nextInt(3) == 0 ? recentTasks : recentSeries);
    switch (random.nextInt(12)) {
      case 0, 1, 2, 3 -> addSeries();
      case 4 -> cancelOneOf(recentSeries);
      case 5, 6 -> answerTo(() -> sender.queue().deadLetters().redriveAll() > 0);
      default -> {}
    }
  }

  private void addTask() {
    Optional<Duration> delay = Optional.of(Duration.ofMillis(random.nextInt(300)));
    // One group has a third of the tasks. The others keep leaving the queue and coming back.
    List<String> id = newId(JOB, random.nextInt(3) == 0 ? 1 : SMALL_GROUPS);
    add(
        random.nextBoolean()
            ? new Wave(id, Add.PLAIN_VERSION, Kind.PLAIN, delay)
            : new Wave(id, Journal.now(), Kind.VERSIONED, delay),
        recentTasks);
  }

  /** The first run is due at once, or a runNow would move it, and the whole series with it. */
  private void addSeries() {
    long start = Journal.now() / 1000 * 1000;
    add(
        new Wave(newId(Series.PREFIX, GROUPS_OF_SERIES), start, Kind.SERIES, Optional.empty()),
        recentSeries);
  }

  private List<String> newId(String prefix, int groups) {
    String group = hasGroups ? prefix + random.nextInt(groups) + Setup.SEPARATOR : prefix;
    return List.of(group + ids++);
  }

  private void add(Wave wave, List<String> recent) {
    if (sender.add(wave)) {
      recent.addAll(wave.ids());
    }
    if (recent.size() > RECENT) {
      recent.remove(0);
    }
  }

  private void cancelOneOf(List<String> recent) {
    if (!recent.isEmpty()) {
      String id = recent.remove(random.nextInt(recent.size()));
      command(Verb.CANCEL, id, () -> sender.queue().cancel(id));
    }
  }

  private void runOneOf(List<String> recent) {
    if (!recent.isEmpty()) {
      String id = recent.get(random.nextInt(recent.size()));
      command(Verb.RUN_NOW, id, () -> sender.queue().runNow(id));
    }
  }

  /** This process is never killed, so one line after the call is enough. */
  private void command(Verb verb, String id, BooleanSupplier call) {
    long sent = Journal.now();
    sender.journal().commanded(verb, id, sent, answerTo(call));
  }

  private Answer answerTo(BooleanSupplier call) {
    Runnable end = sender.status().beginCall();
    try {
      return call.getAsBoolean() ? Answer.TRUE : Answer.FALSE;
    } catch (DelayQueueException e) {
      return Answer.THREW;
    } finally {
      end.run();
    }
  }
}
