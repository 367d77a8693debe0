package io.github.delayqueue.chaos;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.Verdict.Case;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The chaos run, which docs/chaos.md describes. */
@Tag("slow")
@Timeout(value = 30, unit = MINUTES)
class ChaosTest {
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final long ADDS = Long.getLong("chaos.adds", 50_000);
  private static final int FAULTS = Integer.getInteger("chaos.faults", 0);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @Test
  void promisesHoldThroughEveryFaultOfACluster() throws Exception {
    runAndJudge(Setup.CLUSTER);
  }

  @Test
  void promisesHoldThroughEveryFaultOfAPair() throws Exception {
    runAndJudge(Setup.PAIR);
  }

  private void runAndJudge(Setup setup) throws Exception {
    System.out.println("chaos: " + setup + ", seed " + SEED + ", history in " + directory);
    long start = System.nanoTime();
    Random random = new Random(SEED);
    List<Fault> faults = Fault.schedule(setup, setup.shareOf(FAULTS), random);
    History history = new Run(setup, faults, setup.shareOf(ADDS), random, directory).play();

    Verdict verdict = Checker.judge(history, Setup.LEASE, setup.remembersVersions);
    print(history, verdict, faults);
    print("seconds", Duration.ofNanos(System.nanoTime() - start).toSeconds());

    assertThat(verdict.violations.entrySet())
        .map(broken -> broken.getKey() + " " + broken.getValue().get(0))
        .as("one violation of each broken rule")
        .isEmpty();
    assertThat(acknowledged(history)).isGreaterThanOrEqualTo(setup.shareOf(ADDS));
    assertThat(count(history, one -> one.attempt() > 1)).as("later attempts").isPositive();
    assertThat(count(history, one -> one.call().ending() == Ending.RETRIED))
        .as("retries that a listener heard of")
        .isPositive();
    assertThat(ranNow(history)).as("calls of runNow that returned true").isPositive();
    for (Holder holder : Holder.values()) {
      assertThat(count(history, one -> one.call().holder() == holder))
          .as("%s", holder)
          .isPositive();
    }
    // These two depend on timing, and a pair has no crash failover.
    for (Case met : EnumSet.complementOf(EnumSet.of(Case.TAKEN_OVER, Case.FORGOTTEN_IN_A_CRASH))) {
      assertThat(verdict.count(met)).as("%s", met).isPositive();
    }
  }

  private static long acknowledged(History history) {
    return history.adds().stream().filter(Add::acknowledged).count();
  }

  private static long ranNow(History history) {
    return history.commands().stream()
        .filter(one -> !one.isCancel() && one.answer() == Answer.TRUE)
        .count();
  }

  private static long count(History history, Predicate<Delivery> test) {
    return history.deliveries().stream().filter(test).count();
  }

  private static void print(History history, Verdict verdict, List<Fault> faults) {
    print("acknowledged adds", acknowledged(history));
    print("other adds", history.adds().size() - acknowledged(history));
    print("deliveries", history.deliveries().size());
    for (Holder holder : Holder.values()) {
      print("  " + holder, count(history, one -> one.call().holder() == holder));
    }
    print("  later attempts", count(history, one -> one.attempt() > 1));
    for (Case met : Case.values()) {
      print("  " + met, verdict.count(met));
    }
    print("runNow that returned true", ranNow(history));
    print("renewed leases", history.renewals().size());
    print("faults", faults.size());
    faults.stream()
        .collect(groupingBy(identity(), TreeMap::new, counting()))
        .forEach((fault, count) -> print("  " + fault, count));
    print("violations", verdict.violations.values().stream().mapToLong(List::size).sum());
    verdict.violations.forEach((rule, evidence) -> print("  " + rule, evidence.size()));
  }

  private static void print(String what, long count) {
    System.out.printf("chaos: %-28s %,10d%n", what, count);
  }
}
