package io.github.delayqueue.chaos;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.chaos.Child.Role;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.support.RedisCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.UnifiedJedis;

/** The chaos run, which docs/chaos.md describes. */
@Tag("slow")
class ChaosTest {
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final long ADDS = Long.getLong("chaos.adds", 50_000);
  private static final int FAULTS = Integer.getInteger("chaos.faults", Fault.values().length);

  /** So many adds come between two faults, so that each fault meets a queue at work. */
  private static final long ADDS_BETWEEN_FAULTS = 4000;

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final long start = System.nanoTime();

  @Test
  @Timeout(value = 30, unit = MINUTES)
  void promisesHoldThroughEveryKindOfFault(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path journals)
      throws Exception {
    System.out.println("chaos: seed " + SEED + ", history in " + journals);
    Random random = new Random(SEED);
    List<Fault> faults = Fault.schedule(FAULTS, random);
    History history = run(faults, random, journals);

    Checker checker = new Checker(history, Child.LEASE);
    long acknowledged = history.adds().stream().filter(Add::acknowledged).count();
    long repeats = history.deliveries().stream().filter(one -> one.attempt() > 1).count();
    print("acknowledged adds", acknowledged);
    print("other adds", history.adds().size() - acknowledged);
    print("deliveries", history.deliveries().size());
    print("  later attempts", repeats);
    print("  follow-ups", checker.followUps);
    print("  forgotten in crashes", checker.forgottenInCrashes);
    print("faults", faults.size());
    faults.stream()
        .collect(groupingBy(identity(), TreeMap::new, counting()))
        .forEach((fault, count) -> print("  " + fault, count));
    print("violations", checker.violations.values().stream().mapToLong(List::size).sum());
    checker.violations.forEach((rule, evidence) -> print("  " + rule, evidence.size()));
    print("seconds", Duration.ofNanos(System.nanoTime() - start).toSeconds());

    assertThat(checker.violations.entrySet())
        .map(broken -> broken.getKey() + " " + broken.getValue().get(0))
        .as("one violation of each broken rule")
        .isEmpty();
    assertThat(acknowledged).isGreaterThanOrEqualTo(ADDS);
    assertThat(repeats).as("later attempts").isPositive();
    assertThat(checker.followUps).as("follow-ups").isPositive();
  }

  private static History run(List<Fault> faults, Random random, Path journals) throws Exception {
    try (RedisCluster cluster =
            RedisCluster.start(
                "--appendonly", "yes",
                "--appendfsync", "always",
                "--auto-aof-rewrite-min-size", "16mb",
                "--cluster-node-timeout", "3000");
        Crew workers = new Crew(Role.WORKER, cluster, journals, random.nextLong());
        Crew producers = new Crew(Role.PRODUCER, cluster, journals, random.nextLong())) {
      workers.fill();
      producers.fill();
      awaitAdds(producers, "the start");
      Saboteur saboteur = new Saboteur(cluster, producers, workers, random);
      for (Fault fault : faults) {
        saboteur.cause(fault);
        awaitAdds(producers, fault.name());
      }
      while (producers.progress() < ADDS) {
        awaitAdds(producers, "the last fault");
      }
      producers.killAll();
      awaitDrained(cluster);
      workers.killAll();
      return Journal.read(journals, saboteur.crashes);
    }
  }

  private static void awaitAdds(Crew producers, String after) {
    long goal = producers.progress() + ADDS_BETWEEN_FAULTS;
    await("adds succeed after " + after)
        .atMost(PATIENCE)
        .until(producers::progress, n -> n >= goal);
  }

  private static void awaitDrained(RedisCluster cluster) {
    try (UnifiedJedis redis = cluster.client();
        DelayQueue queue = Child.queue(redis)) {
      await("the queue is drained")
          .atMost(PATIENCE)
          .ignoreException(DelayQueueException.class)
          .until(queue::stats, stats -> stats.pending() + stats.inFlight() == 0);
    }
  }

  private static void print(String what, long count) {
    System.out.printf("chaos: %-24s %,10d%n", what, count);
  }
}
