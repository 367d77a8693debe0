package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.chaos.Timeline.Span;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** While their breakers are open, batch workers claim one id at a time, and task workers go on. */
record OutageRules(Verdict verdict, Map<Lease, Long> claimSizes) {
  void check(Span outage, List<Delivery> deliveries) {
    Set<Holder> claimants = EnumSet.noneOf(Holder.class);
    for (Delivery delivery : deliveries) {
      if (!outage.contains(delivery.token())) {
        continue;
      }
      Call call = delivery.call();
      boolean isAlone = claimSizes.get(call.lease()) == 1;
      claimants.add(call.holder());
      if (call.holder() == Holder.BATCH_WORKER && isAlone) {
        verdict.note(Case.PROBE);
      } else if (call.holder() == Holder.BATCH_WORKER) {
        verdict.report(Rule.NOT_A_PROBE, delivery);
      }
    }
    if (!claimants.containsAll(EnumSet.of(Holder.TASK_WORKER, Holder.JOB_WORKER))) {
      verdict.report(Rule.TASKS_HELD_BACK, outage);
    }
  }
}
