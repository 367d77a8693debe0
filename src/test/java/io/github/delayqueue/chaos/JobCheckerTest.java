package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Command;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.chaos.History.Verb;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Small histories of one job that is first due at 1,000 µs. A run takes 100 µs. */
class JobCheckerTest {
  private static final List<Long> TIMES = Series.times(1000);

  private final List<Command> commands = new ArrayList<>();
  private final List<Delivery> deliveries = new ArrayList<>();
  private final Timeline timeline = new Timeline();
  private Add add = new Add(Series.PREFIX, 1000, 1000, Kind.SERIES, 900);

  @Test
  void aSeriesIsWholeIfEachRunIsHandledOrDies() {
    run(1000, Ending.DIED);
    handle(TIMES.subList(1, Series.RUNS));
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.WHOLE_SERIES)).isEqualTo(1);
  }

  @Test
  void aSeriesThatEndsEarlyIsLostEvenInACrash() {
    handle(TIMES.subList(0, Series.RUNS - 1));
    timeline.crashes().add(2000L);
    assertBreaks(Rule.LOST_SERIES);
  }

  @Test
  void aSeriesThatGoesOnAfterARunWhichOnlyFailedHasLostThatRun() {
    run(1000, Ending.RETRIED);
    handle(TIMES.subList(1, Series.RUNS));
    assertBreaks(Rule.LOST_SERIES);
  }

  @Test
  void anExtraRunNeedsARunNowThatMayHaveWorked() {
    handle(TIMES);
    run(2000, Ending.HANDLED);
    command(Verb.RUN_NOW, 1900, Answer.FALSE);
    assertBreaks(Rule.DOUBLED_SERIES);

    command(Verb.RUN_NOW, 1900, Answer.THREW);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.EXTRA_RUN)).isEqualTo(1);
  }

  @Test
  void aDeathAllowsOneExtraRun() {
    run(1000, Ending.DIED);
    handle(TIMES.subList(1, Series.RUNS));
    run(2000, Ending.HANDLED);
    assertThat(check().violations).isEmpty();

    run(2000 + Series.PERIOD_MICROS, Ending.HANDLED);
    assertBreaks(Rule.DOUBLED_SERIES);
  }

  @Test
  void aRegularRunStartsTwiceOnlyInACrash() {
    handle(TIMES);
    deliver(1000, 1, 9000, Ending.HANDLED);
    assertBreaks(Rule.DOUBLED_SERIES);

    timeline.crashes().add(2000L);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aRunWhoseAckWasLostIsNotDoubled() {
    handle(TIMES);
    deliver(1000, 2, 9000, Ending.HANDLED);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aCancelEndsASeriesEvenDuringARun() {
    run(1000, Ending.HANDLED);
    command(Verb.CANCEL, 1050, Answer.FALSE);
    assertThat(check().violations).isEmpty();

    run(TIMES.get(1), Ending.HANDLED);
    assertBreaks(Rule.RUN_AFTER_CANCEL);
  }

  @Test
  void aRedriveGivesACancelledSeriesOneRunAndDoesNotReviveIt() {
    run(1000, Ending.DIED);
    command(Verb.CANCEL, 1500, Answer.TRUE);
    run(2000, Ending.HANDLED);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.CANCELLED_SERIES)).isEqualTo(1);

    run(TIMES.get(1), Ending.HANDLED);
    assertBreaks(Rule.RUN_AFTER_CANCEL);
  }

  @Test
  void aCancelledTaskIsNotLostAndRunsOnlyIfACrashUndidTheCancel() {
    addTask();
    command(Verb.CANCEL, 950, Answer.TRUE);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.CANCELLED_TASK)).isEqualTo(1);

    run(1000, Ending.HANDLED);
    timeline.crashes().addAll(List.of(900L, 1100L));
    assertBreaks(Rule.RUN_AFTER_CANCEL);

    timeline.crashes().add(960L);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aCancelMustNotReturnTrueWhileTheTaskIsHeld() {
    addTask();
    run(1000, Ending.HANDLED);
    command(Verb.CANCEL, 1050, Answer.TRUE);
    assertBreaks(Rule.RUN_AFTER_CANCEL);
  }

  @Test
  void aCancelThatThrewMayOrMayNotHaveWorked() {
    addTask();
    command(Verb.CANCEL, 950, Answer.THREW);
    assertThat(check().violations).isEmpty();

    run(1000, Ending.HANDLED);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void onlyARunNowLetsATaskRunBeforeItsTime() {
    add = new Add(Scheduler.JOB, 1000, 9000, Kind.VERSIONED, 900);
    run(2000, Ending.HANDLED);
    assertBreaks(Rule.EARLY);

    command(Verb.RUN_NOW, 2000, Answer.TRUE);
    assertThat(check().violations).isEmpty();
  }

  private void addTask() {
    add = new Add(Scheduler.JOB, 1000, 1000, Kind.VERSIONED, 900);
  }

  private void command(Verb verb, long ended, Answer answer) {
    commands.add(new Command(verb, add.id(), ended - 10, ended, answer));
  }

  private void handle(List<Long> times) {
    times.forEach(time -> run(time, Ending.HANDLED));
  }

  private void run(long time, Ending ending) {
    deliver(time, 1, time, ending);
  }

  private void deliver(long due, int attempt, long at, Ending ending) {
    Call call = new Call(new Lease(0, at), Holder.JOB_WORKER, 0, at, at + 100, ending, List.of());
    deliveries.add(new Delivery(add.id(), add.payload(), due, due, attempt, call));
  }

  private Verdict check() {
    History history =
        new History(List.of(add), commands, deliveries, Map.of(), timeline, new Counts());
    return Checker.judge(history, Duration.ofMillis(5), true);
  }

  private void assertBreaks(Rule rule) {
    assertThat(check().violations).containsOnlyKeys(rule);
  }
}
