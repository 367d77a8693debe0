package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Report.text;

import io.github.delayqueue.support.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The processes that run slow tasks through one jar, on a queue that only they use. */
final class TaskProcesses implements AutoCloseable {
  private static final int PROCESSES = 3;

  private final Rig rig;
  private final String name;
  private final Driver queue;
  private final List<String> arguments = new ArrayList<>();
  private final List<ChildJvm> processes = new ArrayList<>();
  private final List<Sample> times = new ArrayList<>();
  private final List<Integer> shares = new ArrayList<>();
  private int questions;

  /** Without a released jar, they use the library under test. */
  TaskProcesses(Rig rig, @Nullable Path release) throws IOException, ReflectiveOperationException {
    this.rig = rig;
    this.name = release == null ? Contender.OURS : Contender.RELEASE;
    Driver.Library library = release == null ? new LinkedLibrary() : ReleaseLoader.load(release);
    this.queue = library.open(rig.clients.jedis, name);
    Collections.addAll(arguments, rig.server.address().toString(), name);
    if (release != null) {
      arguments.add(release.toString());
    }
  }

  /** Starts the processes, and warms them up. */
  void start() throws InterruptedException {
    for (int i = 0; i < PROCESSES; i++) {
      processes.add(ChildJvm.start(TaskRunner.class, arguments.toArray(String[]::new)));
    }
    askForShares();
    runAll(Ids.shuffled(rig.options.count(1000)));
    askForShares();
  }

  void takeTurn(List<String> ids) throws InterruptedException {
    double idealSeconds =
        ids.size() * TaskRunner.TASK_MILLIS / 1e3 / (PROCESSES * TaskRunner.THREADS);
    times.add(Sample.of(runAll(ids) / idealSeconds));
    shares.addAll(askForShares());
  }

  Series series() {
    return new Series(
        name,
        text(
            "`taskWorker`; a process ran %,d to %,d of the tasks",
            Collections.min(shares), Collections.max(shares)),
        times);
  }

  /** Returns the seconds that it took. */
  private double runAll(List<String> ids) throws InterruptedException {
    long start = System.nanoTime();
    queue.addDue(ids);
    while (queue.unfinished() > 0) {
      Thread.sleep(20);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private List<Integer> askForShares() throws InterruptedException {
    String question = "share " + questions++ + ": ";
    List<Integer> answers = new ArrayList<>();
    for (ChildJvm process : processes) {
      process.send(question);
      answers.add(
          Integer.parseInt(
              process.awaitLine(question, Duration.ofMinutes(1)).substring(question.length())));
    }
    return answers;
  }

  @Override
  public void close() {
    processes.forEach(ChildJvm::close);
    queue.close();
  }
}
