package io.github.delayqueue.chaos;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.ArrayList;
import java.util.List;

/** All workers together keep each group within its limit of ids in flight, and within its rate. */
record GroupRules(Verdict verdict, LeaseEnds ends) {
  static final long MICROS_PER_ID = 1_000_000 / Setup.GROUP_RATE;
  static final int BURST = Setup.GROUP_RATE / 10;

  /** Tokens are unique, so one can be some microseconds ahead of the time of its claim. */
  private static final long TOKEN_LEAD_MICROS = 1000;

  void check(List<Delivery> deliveries) {
    deliveries.stream()
        .filter(one -> one.id().indexOf(Setup.SEPARATOR) >= 0)
        .sorted(comparingLong(Delivery::token))
        .collect(groupingBy(one -> Setup.groupOf(one.id())))
        .forEach(
            (group, byToken) -> {
              checkLimit(byToken);
              checkRate(byToken);
            });
  }

  private void checkLimit(List<Delivery> byToken) {
    List<Delivery> held = new ArrayList<>();
    for (Delivery next : byToken) {
      held.removeIf(one -> ends.heldUntil(one.call()) <= next.token());
      held.add(next);
      if (held.size() > Setup.GROUP_LIMIT) {
        verdict.report(Rule.OVER_GROUP_LIMIT, held);
      } else if (held.size() == Setup.GROUP_LIMIT) {
        verdict.note(Case.GROUP_AT_ITS_LIMIT);
      }
    }
  }

  /** Each claim takes one id from a bucket that holds the burst, and that fills at the rate. */
  private void checkRate(List<Delivery> byToken) {
    long fullAt = 0;
    for (Delivery next : byToken) {
      fullAt = Math.max(fullAt, next.token()) + MICROS_PER_ID;
      long microsLeft = BURST * MICROS_PER_ID - (fullAt - next.token());
      if (microsLeft < -TOKEN_LEAD_MICROS) {
        verdict.report(Rule.OVER_GROUP_RATE, next);
      } else if (microsLeft < MICROS_PER_ID) {
        verdict.note(Case.GROUP_AT_ITS_RATE);
      }
    }
  }
}
