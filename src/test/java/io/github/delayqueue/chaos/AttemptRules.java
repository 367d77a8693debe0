package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each claim uses up an attempt of its ids, except one that ends in a snooze or a free failure. */
record AttemptRules(
    Verdict verdict, Timeline timeline, LeaseEnds ends, Map<Lease, Long> claimSizes) {
  /** What a claim uses up, so that only a server that forgot the claim hands it out again. */
  private record Turn(long due, int attempt) {}

  void check(List<Delivery> byToken) {
    checkTurns(byToken);
    for (int i = 1; i < byToken.size(); i++) {
      Delivery last = byToken.get(i - 1);
      Delivery next = byToken.get(i);
      boolean snoozed = last.call().ending() == Ending.SNOOZED;
      boolean failedFreely = i > 1 && isFreeAfter(byToken.get(i - 2), last);
      if (!(snoozed || failedFreely) || !followsDirectly(last, next)) {
        // On a slow machine no two attempts follow directly, but an unchanged number shows enough.
        if (failedInAnOutage(last)
            && next.firstDue() == last.firstDue()
            && next.attempt() == last.attempt()) {
          verdict.note(Case.FREE_FAILURE);
        }
        continue;
      }
      if (next.attempt() > last.attempt()) {
        verdict.report(Rule.USED_ATTEMPT, last, next);
      } else {
        verdict.note(snoozed ? Case.SNOOZE : Case.FREE_FAILURE);
      }
    }
  }

  private void checkTurns(List<Delivery> byToken) {
    Map<Turn, Delivery> taken = new HashMap<>();
    for (Delivery next : byToken) {
      Delivery before = taken.put(new Turn(next.due(), next.attempt()), next);
      // Two runs of a series can be due at one time, and JobRules counts them.
      if (before == null
          || mayBeFailedProbe(before.call())
          || next.id().startsWith(Series.PREFIX)) {
        continue;
      }
      if (timeline.hasCrashBetween(before.token(), next.token())) {
        verdict.note(Case.FORGOTTEN_IN_A_CRASH);
      } else {
        verdict.report(Rule.FORGOTTEN_CLAIM, before, next);
      }
    }
  }

  /** No worker has had a success between two failures that lie in one outage. */
  private boolean isFreeAfter(Delivery before, Delivery failure) {
    return followsDirectly(before, failure)
        && !before.call().holder().isReleased()
        && !failure.call().holder().isReleased()
        && timeline.hasOutageAround(before.token(), failure.call().ended());
  }

  /** No lease can have expired in between, not even one whose claim no handler saw. */
  private boolean followsDirectly(Delivery last, Delivery next) {
    return next.firstDue() == last.firstDue() && next.token() < ends.firstEnd(last.call().lease());
  }

  private boolean mayBeFailedProbe(Call call) {
    return (call.holder() == Holder.BATCH_WORKER || call.holder() == Holder.LAST_RELEASE)
        && call.ending() == Ending.FAILED
        && claimSizes.get(call.lease()) == 1;
  }

  private boolean failedInAnOutage(Delivery delivery) {
    return delivery.call().ending() == Ending.FAILED
        && !mayBeFailedProbe(delivery.call())
        && timeline.hasOutageAround(delivery.token(), delivery.call().ended());
  }
}
