package io.github.delayqueue.bench;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.TaskHandler;
import io.github.delayqueue.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A grouped queue: how fair it is, and what its groups cost. */
final class Groups {
  private static final int SMALL_TASKS = 50;
  private static final String TENANTS =
      "One tenant has 100,000 due tasks of 10 ms, and ten others then add 5 each; 64 threads.";

  private final Rig rig;

  Groups(Rig rig) {
    this.rig = rig;
  }

  List<Result> fairness() {
    Contender ahead =
        new Contender(Contender.OURS, "no limit", () -> Sample.of(bigTasksBesideSmallOnes(false)));
    Contender held =
        new Contender(
            Contender.OURS, "a limit of 4", () -> Sample.of(bigTasksBesideSmallOnes(true)));
    return List.of(
        new Result(
            "Small tenants beside a backlog",
            "tasks of the big tenant that start before the last small one",
            new Goal(Goal.Kind.WORST, 200),
            rig.rounds(rig.options.rounds(), ahead),
            TENANTS + " The count begins just before their add."),
        new Result(
            "Small tenants beside a tenant that hangs",
            "threads held when all 50 small tasks have finished",
            new Goal(Goal.Kind.WORST, 4),
            rig.rounds(1, held),
            TENANTS + " The big tenant's handlers hang."));
  }

  /** Returns how many tasks of the big tenant began while the small ones waited, or hang. */
  private int bigTasksBesideSmallOnes(boolean hangs) throws InterruptedException {
    rig.server.flush();
    AtomicInteger bigStarts = new AtomicInteger();
    AtomicInteger atLastSmallStart = new AtomicInteger();
    CountDownLatch smallDone = new CountDownLatch(SMALL_TASKS);
    CountDownLatch endOfTurn = new CountDownLatch(hangs ? 1 : 0);
    DelayQueue.Builder builder = grouped(Clients.KEY);
    try (DelayQueue queue = (hangs ? builder.maxInFlightPerGroup(4) : builder).build()) {
      queue.addBatch(idsIn(1, rig.options.count(100_000)));
      TaskHandler handler =
          task -> {
            boolean isBig = !task.id().startsWith("small");
            if (isBig) {
              bigStarts.incrementAndGet();
              endOfTurn.await();
            } else {
              atLastSmallStart.accumulateAndGet(bigStarts.get(), Math::max);
            }
            Thread.sleep(10);
            if (!isBig) {
              smallDone.countDown();
            }
          };
      queue.taskWorker(handler).threads(Tasks.THREADS).start();
      List<String> small =
          IntStream.range(0, SMALL_TASKS).mapToObj(i -> "small" + i % 10 + ":" + i).toList();
      Thread.sleep(100);
      int before = bigStarts.get();
      queue.addBatch(small);
      smallDone.await();
      int result = hangs ? bigStarts.get() : atLastSmallStart.get() - before;
      endOfTurn.countDown();
      return result;
    }
  }

  List<Result> emptyTasks() {
    List<String> ids = idsIn(1000, rig.options.count(50_000));
    return List.of(
        new Result(
            "Tasks that do nothing, in 1,000 groups",
            "tasks a second",
            new Goal(Goal.Kind.SPEED, 0.5),
            rig.race(
                2000,
                new Contender(
                    "Grouped queue",
                    "`taskWorker`, 64 threads",
                    () -> drain(grouped(Clients.KEY), ids)),
                new Contender(
                    "Ordinary queue",
                    "the same",
                    () -> drain(DelayQueue.builder(rig.clients.jedis, Clients.KEY), ids))),
            "50,000 due ids."));
  }

  private Sample drain(DelayQueue.Builder builder, List<String> ids) throws Exception {
    rig.server.flush();
    try (DelayQueue queue = builder.build()) {
      queue.addBatch(ids, Duration.ZERO);
      return work(queue, ids.size(), new ConcurrentLinkedQueue<>());
    }
  }

  /** Runs a worker until it has handled at least so many tasks, and lists their ids. */
  private Sample work(DelayQueue queue, int count, Queue<String> handled) throws Exception {
    CountDownLatch left = new CountDownLatch(count);
    TaskHandler handler =
        task -> {
          handled.add(task.id());
          left.countDown();
        };
    return rig.server.rate(
        () -> {
          Worker worker = queue.taskWorker(handler).threads(Tasks.THREADS).start();
          left.await();
          worker.close();
          return handled.size();
        });
  }

  List<Result> growth() throws Exception {
    int small = rig.options.count(100_000);
    try (DelayQueue base = grouped("base").build();
        DelayQueue manyGroups = grouped("groups").build();
        DelayQueue backlog = grouped("backlog").build()) {
      base.addBatch(idsIn(small / 10, small));
      manyGroups.addBatch(idsIn(small, small));
      List<String> many = idsIn(small / 10, 10 * small);
      Series fill =
          new Series(
              "fill",
              "`addBatch` of 1,000,000",
              rig.server.scriptsOf(() -> backlog.addBatch(many)));
      Contender baseline = cost("10,000 groups, 100,000 ids", base);
      return List.of(
          growthOf("100,000 groups against 10,000", cost("100,000 groups", manyGroups), baseline),
          growthOf(
              "a backlog of 1,000,000 against 100,000", cost("1,000,000 ids", backlog), baseline),
          new Result(
              "Longest script of a grouped queue",
              "ms",
              new Goal(Goal.Kind.WORST, 10),
              List.of(
                  fill,
                  new Series(
                      "groups",
                      "a turn with 100,000 groups",
                      rig.server.scriptsOf(() -> turnOf(manyGroups))),
                  new Series(
                      "backlog",
                      "a turn with 1,000,000 ids",
                      rig.server.scriptsOf(() -> turnOf(backlog)))),
              "Every script over 0.05 ms in SLOWLOG, which counts time on the clock."));
    }
  }

  private Result growthOf(String title, Contender large, Contender small) {
    return new Result(
        "Growth of a grouped queue, " + title,
        "us of server CPU a task",
        new Goal(Goal.Kind.COST, 1.5),
        rig.race(400, large, small),
        "A turn handles 20,000 tasks on 64 threads, and adds them again off the clock.");
  }

  private Contender cost(String name, DelayQueue queue) {
    return new Contender(name, "`taskWorker`", () -> Sample.of(turnOf(queue).cpuMicros()));
  }

  private Sample turnOf(DelayQueue queue) throws Exception {
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    Sample sample = work(queue, rig.options.count(20_000), handled);
    queue.addBatch(handled);
    return sample;
  }

  private DelayQueue.Builder grouped(String name) {
    return DelayQueue.builder(rig.clients.jedis, name).groupBy(':').delay(Duration.ZERO);
  }

  /** Ids that are dealt to the groups in turn. */
  private static List<String> idsIn(int groups, int count) {
    return IntStream.range(0, count).mapToObj(i -> "tenant" + i % groups + ":event-" + i).toList();
  }
}
