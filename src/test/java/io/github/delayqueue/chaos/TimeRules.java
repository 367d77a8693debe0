package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Command;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Verb;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.List;

/** Nothing of one id comes out before its time. */
record TimeRules(Verdict verdict, Timeline timeline, LeaseEnds ends) {
  void check(List<Add> adds, List<Command> commands, List<Delivery> byToken) {
    long firstDue = adds.stream().mapToLong(Add::due).min().orElse(0);
    for (Command command : commands) {
      if (command.verb() == Verb.RUN_NOW) {
        firstDue = Math.min(firstDue, command.sent() / 1000 * 1000);
      }
    }
    for (Delivery delivery : byToken) {
      if (claimed(delivery) < Math.max(firstDue, delivery.due())) {
        verdict.report(Rule.EARLY, delivery);
      }
    }
    // Any further add could have given the follow-up an earlier time.
    if (adds.size() == 2 && adds.stream().allMatch(Add::acknowledged)) {
      adds.stream()
          .filter(add -> add.kind() == Kind.FOLLOW_UP)
          .forEach(followUp -> checkFollowUp(followUp, byToken));
    }
  }

  private void checkFollowUp(Add followUp, List<Delivery> byToken) {
    Delivery attempt = null;
    boolean cameBack = false;
    for (Delivery next : byToken) {
      if (!next.payload().equals(followUp.payload())) {
        cameBack |= attempt != null;
        attempt = attempt == null && wasHeldDuring(followUp, next) ? next : attempt;
      } else if (attempt == null
          || timeline.hasCrashBetween(attempt.token(), next.token())
          || timeline.hasFirstReleaseBetween(attempt.token(), next.token())) {
        return;
      } else if (claimed(next) < followUp.due()) {
        verdict.report(Rule.EARLY_FOLLOW_UP, followUp, attempt, next);
      } else if (cameBack) {
        verdict.note(Case.FOLLOW_UP_BESIDE_A_RETRY);
        cameBack = false;
      }
    }
  }

  /** An add that meets the id in a backoff is an ordinary repeat, and keeps that earlier time. */
  private boolean wasHeldDuring(Add add, Delivery delivery) {
    return delivery.token() <= add.version() && add.answered() < ends.heldUntil(delivery.call());
  }

  private static long claimed(Delivery delivery) {
    return Math.min(delivery.token(), delivery.call().received());
  }
}
