package io.github.delayqueue.bench;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.params.ZAddParams;

/** Increments on a counter queue, against a pipeline of ZADD NX and HINCRBY. */
final class Counters {
  private static final String UNIT = "increments a second";
  private static final int PER_WINDOW = 100;

  private final Rig rig;
  private final List<String> ids;
  private final Duration time;

  Counters(Rig rig) {
    this.rig = rig;
    this.ids = Ids.shuffled(rig.options.count(10_000));
    this.time = rig.options.millis(400);
  }

  List<Result> async(double target) {
    Contender ours = new Contender(Contender.OURS, "`addAsync` from one thread", this::asyncTurn);
    return List.of(
        new Result(
            "`addAsync` of one increment" + rig.distance,
            UNIT,
            new Goal(Goal.Kind.SPEED, target),
            rig.race(2000, ours, pipeline(1, ids, sample -> sample)),
            "A turn cycles over 10,000 pending ids for 0.4 s, with amounts from 1 to 1,000. The clock stops when every future is complete."));
  }

  List<Result> merged() {
    Contender ours =
        new Contender(
            Contender.OURS,
            "`addAsync`, with a merge window",
            () -> mergedTurn().perServerSecond());
    return List.of(
        new Result(
            "Server CPU, 100 increments per id in each merge window",
            "increments per second of server CPU",
            new Goal(Goal.Kind.SPEED, 40),
            rig.race(2000, ours, pipeline(1, ids, Sample::perServerSecond)),
            "Each of 10,000 pending ids gets 100 increments in one window. The pipeline sends every increment."));
  }

  List<Result> hot() {
    List<String> one = List.of("hot");
    Contender ours =
        new Contender(Contender.OURS, "`addAsync`, with a merge window of 1 s", () -> hotTurn(one));
    return List.of(
        new Result(
            "One hot counter, 8 threads",
            UNIT,
            new Goal(Goal.Kind.SPEED, 5),
            rig.race(2000, ours, pipeline(8, one, sample -> sample)),
            "A turn of the queue takes 1.2 s, and its clock stops when Redis has the whole sum."));
  }

  private static long amountOf(int call) {
    return 1L + call % 1000;
  }

  private DelayQueue open(Duration mergeWindow) {
    rig.server.flush();
    DelayQueue queue =
        DelayQueue.builder(rig.clients.jedis, Clients.KEY)
            .counters()
            .mergeWindow(mergeWindow)
            .build();
    queue.addAll(ids.stream().map(id -> Item.of(id).increment("views", 1)).toList());
    return queue;
  }

  private Sample asyncTurn() throws Exception {
    try (DelayQueue queue = open(Duration.ZERO)) {
      int[] calls = {0};
      return rig.server.rate(
          () ->
              Load.repeatAsync(
                  Adds.ASYNC_WINDOW,
                  time,
                  ids,
                  id -> queue.addAsync(Item.of(id).increment("views", amountOf(calls[0]++)))));
    }
  }

  private Sample mergedTurn() throws Exception {
    // The window is longer than the turn, so each id is sent exactly once, by the close.
    DelayQueue queue = open(Duration.ofHours(1));
    return rig.server.rate(
        () -> {
          int calls = PER_WINDOW * ids.size();
          try (queue) {
            for (int call = 0; call < calls; call++) {
              var unused =
                  queue.addAsync(
                      Item.of(ids.get(call % ids.size())).increment("views", amountOf(call)));
            }
          }
          return calls;
        });
  }

  private Sample hotTurn(List<String> one) throws Exception {
    try (DelayQueue queue = open(Duration.ofSeconds(1))) {
      Consumer<String> add =
          id -> {
            var unused = queue.addAsync(Item.of(id).increment("views", 1));
          };
      return rig.server.rate(
          () -> {
            long calls = rig.load.repeat(8, time.multipliedBy(3), one, add);
            Map<String, Long> stored = queue.find(one.get(0)).orElseThrow().increments();
            if (!stored.equals(Map.of("views", calls))) {
              throw new IllegalStateException(
                  "Redis has " + stored + " after " + calls + " increments");
            }
            return calls;
          });
    }
  }

  private Contender pipeline(int threads, List<String> some, UnaryOperator<Sample> figure) {
    return new Contender(
        Contender.BARE,
        "a pipeline of ZADD NX and HINCRBY for each thread, synced every 4,000 increments; a repeat would count twice",
        () -> {
          rig.server.flush();
          pipelined(some, Duration.ZERO);
          return figure.apply(
              rig.server.rate(() -> rig.load.sum(threads, () -> pipelined(some, time))));
        });
  }

  /** Goes on for at least that long, and until every id has been added. */
  private int pipelined(List<String> some, Duration least) {
    ZAddParams nx = ZAddParams.zAddParams().nx();
    long end = System.nanoTime() + least.toNanos();
    int calls = 0;
    try (AbstractPipeline pipeline = rig.clients.jedis.pipelined()) {
      do {
        for (int i = 0; i < 4000; i++, calls++) {
          String id = some.get(calls % some.size());
          pipeline.zadd(Clients.KEY, Clients.defaultScore(), id, nx);
          pipeline.hincrBy("views", id, amountOf(calls));
        }
        pipeline.sync();
      } while (System.nanoTime() < end || calls < some.size());
    }
    return calls;
  }
}
