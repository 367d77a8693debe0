package io.github.delayqueue.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/** The task worker: slow tasks over several processes, and tasks that do nothing. */
final class Tasks {
  static final int THREADS = 64;

  private final Rig rig;

  Tasks(Rig rig) {
    this.rig = rig;
  }

  List<Result> slow() throws Exception {
    List<TaskProcesses> sides = new ArrayList<>();
    try {
      sides.add(new TaskProcesses(rig, null));
      Path jar = rig.options.release();
      if (jar != null) {
        sides.add(new TaskProcesses(rig, jar));
      }
      for (TaskProcesses side : sides) {
        side.start();
      }
      List<String> ids = Ids.shuffled(rig.options.count(10_000));
      for (int round = 0; round < Math.min(3, rig.options.rounds()); round++) {
        for (int place = 0; place < sides.size(); place++) {
          sides.get((round + place) % sides.size()).takeTurn(ids);
        }
      }
      return List.of(
          new Result(
              "10,000 tasks of 100 ms, 3 processes of 32 threads",
              "times the ideal 10.4 s",
              new Goal(Goal.Kind.LEVEL, 1.15),
              sides.stream().map(TaskProcesses::series).toList(),
              "From the add of the ids, all due at once, until the last is acked. At most three rounds."));
    } finally {
      sides.forEach(TaskProcesses::close);
    }
  }

  List<Result> empty() throws Exception {
    List<String> ids = Ids.shuffled(rig.options.count(50_000));
    return List.of(
        new Result(
            "Tasks that do nothing, 64 threads",
            "tasks a second",
            new Goal(Goal.Kind.SPEED, 0.75),
            rig.race(
                2000,
                rig.lineup.of(
                    "`taskWorker`: at least once",
                    library -> ourTurn(library, ids),
                    new Contender(
                        Contender.BARE,
                        "one ZPOPMIN for each id: at most once",
                        () -> bareTurn(ids)),
                    List::of)),
            "50,000 due ids. The time of the queue includes starting its threads."));
  }

  List<Result> againstJobRunr() {
    List<String> ids = Ids.shuffled(rig.options.count(30_000));
    Contender ours =
        new Contender(
            Contender.OURS,
            "`taskWorker` with 64 threads",
            () -> ourTurn(new LinkedLibrary(), ids));
    Contender peer = new JobRunrPeer(rig, ids.size()).contender();
    for (int turn = 0; turn < 10; turn++) {
      ours.takeTurn();
    }
    peer.takeTurn();
    return List.of(
        new Result(
            "30,000 tasks due at one instant",
            "tasks a second",
            new Goal(Goal.Kind.SPEED, 3),
            rig.rounds(Math.min(3, rig.options.rounds()), ours, peer),
            "The tasks do nothing. At most three rounds, after a warm-up of each."));
  }

  private Sample ourTurn(Driver.Library library, List<String> ids) throws Exception {
    rig.server.flush();
    try (Driver queue = library.open(rig.clients.jedis, Clients.KEY)) {
      queue.addDue(ids);
      CountDownLatch acked = new CountDownLatch(ids.size());
      queue.onAcked(count -> acked.countDown());
      return rig.server.rate(
          () -> {
            queue.startTaskWorker(THREADS, () -> {});
            acked.await();
            return ids.size();
          });
    }
  }

  private Sample bareTurn(List<String> ids) throws Exception {
    rig.server.flush();
    rig.clients.zaddAll(ids);
    Callable<Integer> popAll =
        () -> {
          int popped = 0;
          while (rig.clients.jedis.zpopmin(Clients.KEY) != null) {
            popped++;
          }
          return popped;
        };
    return rig.server.rate(ids.size(), () -> rig.load.sum(THREADS, popAll));
  }
}
