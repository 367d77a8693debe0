package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.List;

/** One id has one holder at a time, and its token tells which is the newest. */
record HolderRules(Verdict verdict, LeaseEnds ends) {
  /**
   * A process that wakes from a pause needs a moment to interrupt its handlers. The allowance is in
   * the handler's own steps, so no pause uses it up.
   */
  static final int STEPS_TO_STOP = 5;

  void check(List<Delivery> byToken) {
    checkLeases(byToken);
    checkHandlers(byToken);
    checkTokens(byToken);
  }

  private void checkLeases(List<Delivery> byToken) {
    Delivery holder = null;
    long heldUntil = 0;
    for (Delivery next : byToken) {
      if (holder != null && next.token() < heldUntil) {
        verdict.report(Rule.TWO_LEASES, holder, next);
      } else if (holder != null
          && next.attempt() == 1
          && holder.token() < next.due()
          && next.due() < heldUntil) {
        verdict.note(Case.FOLLOW_UP_UNDER_A_LEASE);
      }
      Call call = next.call();
      if (holder == null || ends.heldUntil(call) > heldUntil) {
        holder = next;
        heldUntil = ends.heldUntil(call);
      }
      if (call.ending() == Ending.HANDLED
          && call.ended() > ends.firstEnd(call.lease())
          && call.ended() == ends.heldUntil(call)) {
        verdict.note(Case.HELD_BY_RENEWALS);
      }
    }
  }

  /** The first release keeps no clock of its own lease. */
  private void checkHandlers(List<Delivery> byToken) {
    for (int i = 1; i < byToken.size(); i++) {
      Call call = byToken.get(i - 1).call();
      long takenOver = byToken.get(i).token();
      if (call.ending() != Ending.KILLED && takenOver < call.ended()) {
        verdict.note(Case.TAKEN_OVER);
      }
      if (call.holder() != Holder.FIRST_RELEASE
          && call.steps().stream().filter(step -> step > takenOver).count() > STEPS_TO_STOP) {
        verdict.report(Rule.TWO_HOLDERS, byToken.get(i - 1), byToken.get(i));
      }
    }
  }

  /** The order of claims comes from the workers' own times, since tokens are what is on trial. */
  private void checkTokens(List<Delivery> byToken) {
    long lastToken = -1;
    long lastAsked = 0;
    for (Delivery next : byToken) {
      if (next.token() == lastToken || next.call().received() < lastAsked) {
        verdict.report(Rule.TOKEN_ORDER, next);
      }
      lastToken = next.token();
      lastAsked = Math.max(lastAsked, next.call().asked());
    }
  }
}
