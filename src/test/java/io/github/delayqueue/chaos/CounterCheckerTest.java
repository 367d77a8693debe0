package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.Counts.Cell;
import io.github.delayqueue.chaos.Counts.Commit;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Small histories of one sum, to which adds of 10 in all were acknowledged. */
class CounterCheckerTest {
  private static final Cell CELL = new Cell(Incrementer.COUNTER, "n");

  private final Counts counts = new Counts();

  @BeforeEach
  void acknowledgeTen() {
    counts.sent().put(CELL, 10L);
    counts.acknowledged().put(CELL, 10L);
  }

  @Test
  void theGuardTurnsAwayARepeatAndACommitThatWasOvertaken() {
    commit(100, 1, 4);
    commit(200, 1, 4);
    commit(300, 2, 6);
    commit(400, 1, 4);
    assertThat(check().violations).isEmpty();
    assertThat(List.of(Case.REPEATED_COMMIT, Case.OVERTAKEN_COMMIT, Case.EXACT_SUM))
        .map(check()::count)
        .containsOnly(1L);

    Verdict unguarded = new Verdict();
    new CounterRules(unguarded, /* hasGuard= */ false).check(counts);
    assertThat(unguarded.violations).containsOnlyKeys(Rule.OVERCOUNTED);
  }

  @Test
  void anAcknowledgedAmountThatNobodyCommittedIsLost() {
    assertBreaks(Rule.UNDERCOUNTED);
    commit(100, 1, 9);
    assertBreaks(Rule.UNDERCOUNTED);
  }

  @Test
  void anAmountThatFirstComesAfterAHigherSequenceIsLost() {
    commit(200, 1, 4);
    commit(100, 2, 6);
    assertBreaks(Rule.UNDERCOUNTED);
  }

  @Test
  void aRetryWithANewSequenceCountsTwice() {
    commit(100, 1, 10);
    commit(200, 2, 10);
    assertBreaks(Rule.OVERCOUNTED);
  }

  @Test
  void anAddThatFailedCountsAtMostOnce() {
    counts.sent().put(CELL, 13L);
    commit(100, 1, 10);
    assertThat(check().violations).isEmpty();
    commit(200, 2, 3);
    assertThat(check().violations).isEmpty();
    commit(300, 3, 3);
    assertBreaks(Rule.OVERCOUNTED);
  }

  @Test
  void aNameThatNobodySentIsOvercounted() {
    counts.commits().add(new Commit(100, CELL.id(), 1, Map.of(CELL.name(), 10L, "other", 1L)));
    assertBreaks(Rule.OVERCOUNTED);
  }

  @Test
  void aSequenceKeepsItsIncrementsEvenIfTheTotalIsRight() {
    commit(100, 1, 10);
    commit(200, 1, 11);
    assertBreaks(Rule.CHANGED_INCREMENTS);
  }

  private void commit(long time, long sequence, long amount) {
    counts.commits().add(new Commit(time, CELL.id(), sequence, Map.of(CELL.name(), amount)));
  }

  private Verdict check() {
    History history =
        new History(List.of(), List.of(), List.of(), Map.of(), new Timeline(), counts);
    return Checker.judge(history, Duration.ofMillis(5), false);
  }

  private void assertBreaks(Rule rule) {
    assertThat(check().violations).containsOnlyKeys(rule);
  }
}
