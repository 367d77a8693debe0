package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.items;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import it.mixed.Side;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The new jar stores queues of format 2, which a release must neither use nor damage. */
final class NewKinds {
  private NewKinds() {}

  static void counters(Stage stage, boolean releaseDeletes) throws Exception {
    stage
        .newJar()
        .run(
            () ->
                fill(
                    Queues.builder(stage).counters(),
                    items("counted").stream().map(item -> item.increment("views", 1)).toList()));
    expectRefused(stage, releaseDeletes);
  }

  static void groups(Stage stage, boolean releaseDeletes) throws Exception {
    stage.newJar().run(() -> fill(Queues.builder(stage).groupBy(' '), items("grouped")));
    expectRefused(stage, releaseDeletes);
  }

  /** Leaves ids that are dead, retried, in flight and pending. */
  private static void fill(DelayQueue.Builder builder, List<Item> items) throws Exception {
    try (DelayQueue queue = builder.batchSize(1).build()) {
      queue.addAll(items);
      claim(queue).fail(new IllegalStateException("bad"));
      claim(queue).retry(Duration.ofHours(1));
      claim(queue);
      queue.addAll(items);
    }
  }

  private static Lease claim(DelayQueue queue) throws InterruptedException {
    return queue.claim(Duration.ofSeconds(20)).orElseThrow();
  }

  private static void expectRefused(Stage stage, boolean releaseDeletes) throws Exception {
    stage
        .releasedJar()
        .run(
            () -> {
              Map<String, String> before = contents(stage);
              try (DelayQueue queue = Queues.builder(stage).build()) {
                for (Map.Entry<String, Side.Step> call : calls(queue, releaseDeletes).entrySet()) {
                  expectRefusal(call.getKey(), call.getValue());
                  Expect.equal(before, contents(stage), "the keys after " + call.getKey());
                }
              }
            });
  }

  private static Map<String, Side.Step> calls(DelayQueue queue, boolean hasDelete) {
    Map<String, Side.Step> calls = new LinkedHashMap<>();
    calls.put("add", () -> queue.add("new"));
    calls.put("addAll", () -> queue.addAll(items("old")));
    calls.put("pollBatch", queue::pollBatch);
    calls.put("claim", () -> queue.claim(Duration.ZERO));
    calls.put("flush", () -> queue.flush(batch -> {}, Duration.ofSeconds(1)));
    calls.put("find", () -> queue.find(IDS.get(0)));
    calls.put("stats", queue::stats);
    calls.put("reschedule", () -> queue.reschedule(IDS.get(0), Duration.ofHours(1)));
    calls.put("remove", () -> queue.remove(IDS));
    calls.put("pause", queue::pause);
    calls.put("redriveAll", () -> queue.deadLetters().redriveAll());
    calls.put("purgeAll", () -> queue.deadLetters().purgeAll());
    calls.put("clear", queue::clear);
    if (hasDelete) {
      calls.put("delete", queue::delete);
    }
    return calls;
  }

  private static void expectRefusal(String name, Side.Step call) throws Exception {
    String outcome = "no error";
    try {
      call.run();
    } catch (DelayQueueException e) {
      outcome = e.getMessage();
    }
    Expect.equal(true, outcome.contains("format=2"), name + " names the format, with " + outcome);
  }

  /** A key that expires may do so during the scenario. */
  private static Map<String, String> contents(Stage stage) {
    Map<String, String> dumps = new TreeMap<>();
    for (String key : stage.redis().keys("*")) {
      if (stage.redis().pttl(key) == -1) {
        dumps.put(key, HexFormat.of().formatHex(stage.redis().dump(key)));
      }
    }
    return dumps;
  }
}
