package io.github.delayqueue.chaos;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.Verdict.Case;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The chaos run, which docs/chaos.md describes. */
@Tag("slow")
@Timeout(value = 30, unit = MINUTES)
class ChaosTest {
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
    Trial trial = Trial.of(setup, directory);

    trial.assertNoViolation();
    assertThat(trial.acknowledged()).isGreaterThanOrEqualTo(setup.shareOf(Trial.ADDS));
    assertThat(trial.count(one -> one.attempt() > 1)).as("later attempts").isPositive();
    assertThat(trial.count(one -> one.call().ending() == Ending.RETRIED))
        .as("retries that a listener heard of")
        .isPositive();
    assertThat(
            trial.count(
                one ->
                    one.call().holder() == Holder.BATCH_WORKER
                        && one.call().ending() == Ending.DIED))
        .as("ids that a typed worker rejected")
        .isPositive();
    assertThat(trial.ranNow()).as("calls of runNow that returned true").isPositive();
    for (Holder holder : Holder.values()) {
      assertThat(trial.count(one -> one.call().holder() == holder)).as("%s", holder).isPositive();
    }
    // These two depend on timing, and a pair has no crash failover.
    Set<Case> cases = EnumSet.complementOf(EnumSet.of(Case.TAKEN_OVER, Case.FORGOTTEN_IN_A_CRASH));
    cases.removeAll(Case.ofFormat2());
    trial.assertMet(cases);
  }
}
