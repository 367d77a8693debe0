package io.github.delayqueue.chaos;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.Counts.Cell;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The chaos run of a counter queue and a grouped queue, which docs/chaos.md describes. */
@Tag("slow")
@Timeout(value = 30, unit = MINUTES)
class CountersAndGroupsChaosTest {
  private static final Set<Case> CASES =
      EnumSet.of(
          Case.FOLLOW_UP_UNDER_A_LEASE,
          Case.HELD_BY_RENEWALS,
          Case.PROBE,
          Case.SNOOZE,
          Case.EXTRA_RUN,
          Case.WHOLE_SERIES,
          Case.REDRIVEN,
          Case.CANCELLED_TASK,
          Case.EXACT_SUM,
          Case.REPEATED_COMMIT,
          Case.GROUP_AT_ITS_LIMIT,
          Case.GROUP_AT_ITS_RATE);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @Test
  void sumsAndLimitsHoldThroughTheFaultsOfACluster() throws Exception {
    runAndJudge(Setup.FORMAT_2_CLUSTER);
  }

  @Test
  @EnabledIfSystemProperty(
      named = "chaos.faults",
      matches = ".+",
      disabledReason = "Only the longer form has this part")
  void sumsAndLimitsHoldThroughTheFaultsOfAPair() throws Exception {
    runAndJudge(Setup.FORMAT_2_PAIR);
  }

  private void runAndJudge(Setup setup) throws Exception {
    Trial trial = Trial.of(setup, directory);
    Counts counts = trial.history().counts();
    long acknowledged = addsIn(counts.acknowledged());
    Trial.print("acknowledged increments", acknowledged);
    Trial.print("other increments", addsIn(counts.sent()) - acknowledged);
    Trial.print("commits", counts.commits().size());
    int wrongSums = overcountedWithoutTheGuard(counts);
    Trial.print("sums too high with no guard", wrongSums);

    trial.assertNoViolation();
    assertThat(acknowledged).isGreaterThanOrEqualTo(setup.shareOf(Trial.ADDS));
    assertThat(wrongSums).as("sums that need the guard").isPositive();
    trial.assertMet(CASES);
    for (Holder holder : List.of(Holder.BATCH_WORKER, Holder.TASK_WORKER)) {
      for (Ending ending : List.of(Ending.RETRIED, Ending.SNOOZED, Ending.DIED)) {
        assertThat(
                trial.count(one -> one.call().holder() == holder && one.call().ending() == ending))
            .as("%s in a %s", ending, holder)
            .isPositive();
      }
    }
  }

  private static long addsIn(Map<Cell, Long> sums) {
    return sums.entrySet().stream()
        .filter(sum -> sum.getKey().name().equals(Incrementer.ADDS))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static int overcountedWithoutTheGuard(Counts counts) {
    Verdict verdict = new Verdict();
    new CounterRules(verdict, /* hasGuard= */ false).check(counts);
    return verdict.violations.getOrDefault(Rule.OVERCOUNTED, List.of()).size();
  }
}
