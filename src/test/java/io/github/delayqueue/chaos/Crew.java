package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.Child.Role;
import io.github.delayqueue.chaos.Member.Launcher;
import io.github.delayqueue.chaos.Status.Count;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.ReleasedJar;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The processes of a run: two producers, a scheduler, two workers, and at times one of a released
 * jar.
 */
final class Crew implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  /** So much work comes between two faults, so that each fault meets a busy queue. */
  private static final long ADDS_OF_A_PRODUCER = 2000;

  private static final long CALLS_OF_A_WORKER = 10;

  /** What one process must have done. */
  private record Goal(Member member, Count count, long least) {
    static Goal more(Member member, Count count, long more) {
      return new Goal(member, count, member.count(count) + more);
    }
  }

  final List<Member> producers;
  final Member scheduler;
  final List<Member> workers;
  final Member firstRelease;
  final Member lastRelease;

  Crew(Setup setup, List<RedisProcess> nodes, Path directory) {
    Launcher current =
        new Launcher(ReleasedJar.libraryInUse(), args -> ChildJvm.start(Child.class, args));
    producers =
        Stream.of(Role.PRODUCER, Role.MERGING_PRODUCER)
            .map(role -> new Member(role, current, setup, nodes, directory))
            .toList();
    scheduler = new Member(Role.SCHEDULER, current, setup, nodes, directory);
    workers =
        Stream.of(Role.WORKER, Role.TYPED_WORKER)
            .map(role -> new Member(role, current, setup, nodes, directory))
            .toList();
    List<String> versions = ReleasedJar.versions();
    Launcher first = launcherOf(versions.get(0));
    Launcher last = launcherOf(versions.get(versions.size() - 1));
    firstRelease = new Member(Role.FIRST_RELEASE, first, setup, nodes, directory);
    lastRelease = new Member(Role.LAST_RELEASE, last, setup, nodes, directory);
  }

  private static Launcher launcherOf(String version) {
    ReleasedJar jar = ReleasedJar.find(version);
    return new Launcher(jar.path(), args -> jar.start(Child.class, args));
  }

  /** The members that run the library under test. */
  List<Member> current() {
    return Stream.of(workers, producers, List.of(scheduler)).flatMap(List::stream).toList();
  }

  List<Member> all() {
    return Stream.concat(current().stream(), Stream.of(firstRelease, lastRelease)).toList();
  }

  /** The acknowledged adds of the main queue. */
  long adds() {
    return all().stream()
        .filter(member -> member.role != Role.SCHEDULER)
        .mapToLong(Member::adds)
        .sum();
  }

  /** Waits for each process, so that none can stay stuck behind the others. */
  void awaitProgress(String after) throws InterruptedException {
    long now = Journal.now();
    List<Goal> goals = new ArrayList<>();
    for (Member producer : producers) {
      goals.add(Goal.more(producer, Count.ACKNOWLEDGED_ADDS, ADDS_OF_A_PRODUCER));
    }
    goals.add(Goal.more(scheduler, Count.ACKNOWLEDGED_ADDS, 1));
    for (Member worker : workers) {
      goals.add(Goal.more(worker, Count.HANDLED_JOBS, 1));
      goals.add(Goal.more(worker, Count.HANDLED_BATCHES, CALLS_OF_A_WORKER));
      goals.add(Goal.more(worker, Count.HANDLED_TASKS, CALLS_OF_A_WORKER));
    }
    awaitAll(goals, after);
    awaitCallsEnded(now, after);
  }

  /** Waits for every call that began before that time, on whichever thread. */
  void awaitCallsEnded(long time, String after) throws InterruptedException {
    for (Member member : current()) {
      member.awaitCount(Count.CALLS_ENDED_UP_TO, time, after);
    }
  }

  static void awaitAtWork(Member released) throws InterruptedException {
    awaitAll(
        List.of(
            Goal.more(released, Count.ACKNOWLEDGED_ADDS, 1),
            Goal.more(released, Count.HANDLED_BATCHES, CALLS_OF_A_WORKER)),
        "its start");
  }

  private static void awaitAll(List<Goal> goals, String after) throws InterruptedException {
    for (Goal goal : goals) {
      goal.member().awaitCount(goal.count(), goal.least(), after);
    }
  }

  @Override
  public void close() {
    all().forEach(Member::close);
  }
}
