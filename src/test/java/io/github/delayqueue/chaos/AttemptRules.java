package io.github.delayqueue.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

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

/** Each claim uses up an attempt of its ids, except a circuit breaker's probe, which must not. */
final class AttemptRules {
  /** What a claim uses up, so that only a server that forgot the claim hands it out again. */
  private record Turn(long due, int attempt) {}

  private final Verdict verdict;
  private final Timeline timeline;
  private final Map<Lease, Long> sizes;

  AttemptRules(Verdict verdict, History history) {
    this.verdict = verdict;
    timeline = history.timeline();
    sizes =
        history.deliveries().stream().collect(groupingBy(one -> one.call().lease(), counting()));
  }

  void check(List<Delivery> byToken) {
    Map<Turn, Delivery> taken = new HashMap<>();
    for (Delivery next : byToken) {
      checkProbe(next);
      Delivery before = taken.put(new Turn(next.due(), next.attempt()), next);
      if (before == null || mayBeFailedProbe(before.call())) {
        continue;
      }
      if (timeline.hasCrashBetween(before.token(), next.token())) {
        verdict.note(Case.FORGOTTEN_IN_A_CRASH);
      } else {
        verdict.report(Rule.FORGOTTEN_CLAIM, before, next);
      }
    }
  }

  private void checkProbe(Delivery delivery) {
    Call call = delivery.call();
    if (call.holder() == Holder.FIRST_RELEASE
        || call.holder() == Holder.LAST_RELEASE
        || !timeline.isInOutage(call.token())) {
      return;
    }
    if (sizes.get(call.lease()) > 1 || call.ending() == Ending.RETRIED) {
      verdict.report(Rule.NOT_A_PROBE, delivery);
    } else {
      verdict.note(Case.PROBE);
    }
  }

  private boolean mayBeFailedProbe(Call call) {
    return call.holder() != Holder.FIRST_RELEASE
        && call.ending() == Ending.FAILED
        && sizes.get(call.lease()) == 1;
  }
}
