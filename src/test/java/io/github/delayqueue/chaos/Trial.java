package io.github.delayqueue.chaos;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.Verdict.Case;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;

/** One part of a chaos run, as the system properties choose it, with its verdict and figures. */
record Trial(History history, Verdict verdict) {
  static final long ADDS = Long.getLong("chaos.adds", 50_000);
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final int FAULTS = Integer.getInteger("chaos.faults", 0);

  /** Plays the part, and prints its figures. */
  static Trial of(Setup setup, Path directory) throws IOException, InterruptedException {
    System.out.println("chaos: " + setup + ", seed " + SEED + ", history in " + directory);
    long start = System.nanoTime();
    Random random = new Random(SEED);
    List<Fault> faults = Fault.schedule(setup, setup.shareOf(FAULTS), random);
    History history = new Run(setup, faults, setup.shareOf(ADDS), random, directory).play();

    Trial trial = new Trial(history, Checker.judge(history, Setup.LEASE, setup.remembersVersions));
    trial.printFigures(faults);
    print("seconds", Duration.ofNanos(System.nanoTime() - start).toSeconds());
    return trial;
  }

  void assertNoViolation() {
    assertThat(verdict.violations.entrySet())
        .map(broken -> broken.getKey() + " " + broken.getValue().get(0))
        .as("one violation of each broken rule")
        .isEmpty();
  }

  void assertMet(Iterable<Case> cases) {
    for (Case met : cases) {
      assertThat(verdict.count(met)).as("%s", met).isPositive();
    }
  }

  long acknowledged() {
    return history.adds().stream().filter(Add::acknowledged).count();
  }

  long ranNow() {
    return history.commands().stream()
        .filter(one -> !one.isCancel() && one.answer() == Answer.TRUE)
        .count();
  }

  long count(Predicate<Delivery> test) {
    return history.deliveries().stream().filter(test).count();
  }

  private void printFigures(List<Fault> faults) {
    print("acknowledged adds", acknowledged());
    print("other adds", history.adds().size() - acknowledged());
    print("deliveries", history.deliveries().size());
    for (Holder holder : Holder.values()) {
      print("  " + holder, count(one -> one.call().holder() == holder));
    }
    print("  later attempts", count(one -> one.attempt() > 1));
    for (Case met : Case.values()) {
      print("  " + met, verdict.count(met));
    }
    print("runNow that returned true", ranNow());
    print("renewed leases", history.renewals().size());
    print("faults", faults.size());
    faults.stream()
        .collect(groupingBy(identity(), TreeMap::new, counting()))
        .forEach((fault, count) -> print("  " + fault, count));
    print("violations", verdict.violations.values().stream().mapToLong(List::size).sum());
    verdict.violations.forEach((rule, evidence) -> print("  " + rule, evidence.size()));
  }

  static void print(String what, long count) {
    System.out.printf("chaos: %-28s %,10d%n", what, count);
  }
}
