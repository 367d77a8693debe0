package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Command;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Verb;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A series makes each of its runs once, and nothing runs after a cancel. */
record JobRules(Verdict verdict, Timeline timeline, LeaseEnds ends) {
  void check(List<Add> adds, List<Command> commands, List<Delivery> byToken) {
    long deaths = byToken.stream().filter(one -> one.call().ending() == Ending.DIED).count();
    List<Command> cancels = commands.stream().filter(Command::isCancel).toList();
    cancels.forEach(cancel -> checkCancel(cancel, deaths, byToken));
    for (Add add : adds) {
      if (add.kind() == Kind.SERIES) {
        long requests =
            commands.stream()
                .filter(one -> one.verb() == Verb.RUN_NOW && one.answer() != Answer.FALSE)
                .count();
        checkExtraRuns(add, deaths + requests, byToken);
        if (add.acknowledged() && cancels.isEmpty()) {
          checkRegularRuns(add, byToken);
        }
      } else if (deaths > 0 && byToken.get(byToken.size() - 1).call().ending() == Ending.HANDLED) {
        verdict.note(Case.REDRIVEN);
      }
    }
  }

  /** A cancel leaves the id's dead letters, and the redrive of each is one more run. */
  private void checkCancel(Command cancel, long deaths, List<Delivery> byToken) {
    if (cancel.answer() == Answer.THREW) {
      return;
    }
    boolean prevented = cancel.answer() == Answer.TRUE;
    List<Delivery> later =
        byToken.stream()
            .filter(one -> (prevented ? ends.heldUntil(one.call()) : one.token()) > cancel.ended())
            .filter(one -> !timeline.hasCrashBetween(cancel.sent(), one.token()))
            .toList();
    if (later.stream().map(Delivery::firstDue).distinct().count() > deaths) {
      verdict.report(Rule.RUN_AFTER_CANCEL, cancel, later);
    } else if (prevented) {
      verdict.note(
          cancel.id().startsWith(Series.PREFIX) ? Case.CANCELLED_SERIES : Case.CANCELLED_TASK);
    }
  }

  private void checkRegularRuns(Add series, List<Delivery> byToken) {
    List<Long> finished =
        byToken.stream().filter(JobRules::finishes).map(Delivery::firstDue).toList();
    List<Long> missing =
        Series.times(series.version()).stream().filter(time -> !finished.contains(time)).toList();
    if (missing.isEmpty()) {
      verdict.note(Case.WHOLE_SERIES);
    } else {
      verdict.report(Rule.LOST_SERIES, series, missing);
    }
  }

  /** A run is extra if its time is not one of the series, or has had its run. */
  private void checkExtraRuns(Add series, long allowed, List<Delivery> byToken) {
    List<Long> times = Series.times(series.version());
    Map<Long, Delivery> lastOfRun = new HashMap<>();
    long extras = 0;
    for (Delivery next : byToken) {
      Delivery last = lastOfRun.put(next.firstDue(), next);
      if (last == null ? !times.contains(next.firstDue()) : finishes(last) && next.attempt() == 1) {
        extras++;
        verdict.note(Case.EXTRA_RUN);
      }
    }
    if (extras > allowed
        && !timeline.hasCrashBetween(series.version(), byToken.get(byToken.size() - 1).token())) {
      verdict.report(Rule.DOUBLED_SERIES, series, extras + " extra runs", allowed + " asked for");
    }
  }

  private static boolean finishes(Delivery run) {
    return run.call().ending() == Ending.HANDLED || run.call().ending() == Ending.DIED;
  }
}
