package io.github.delayqueue.chaos;

import static io.github.delayqueue.chaos.GroupRules.BURST;
import static io.github.delayqueue.chaos.GroupRules.MICROS_PER_ID;
import static io.github.delayqueue.chaos.History.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Small histories of a grouped queue whose leases last a second. */
class GroupCheckerTest {
  /** By then the rate allows a whole burst again. */
  private static final long LATER = 500_000;

  private static final long LEASE_END = 1_001_000;

  private final List<Add> adds = new ArrayList<>();
  private final List<Delivery> deliveries = new ArrayList<>();

  @Test
  void aGroupAtItsLimitHoldsNoOtherBackAndGetsNoMore() {
    fill(LATER);
    hold("b", LATER - 1, LATER + 100);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.GROUP_AT_ITS_LIMIT)).isEqualTo(1);

    hold("a", LATER - 1, LATER + 100);
    assertBreaks(Rule.OVER_GROUP_LIMIT);
  }

  @Test
  void aSlotIsFreeOnceItsHandlerHasEnded() {
    fill(LATER);
    hold("a", LATER, LATER + 100);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aKilledHolderKeepsItsSlotUntilItsLeaseExpires() {
    fill(NEVER);
    hold("a", LEASE_END - 1, LEASE_END + 100);
    assertBreaks(Rule.OVER_GROUP_LIMIT);

    deliveries.remove(Setup.GROUP_LIMIT);
    hold("a", LEASE_END, LEASE_END + 100);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void afterItsBurstAGroupGetsOnlyItsRate() {
    for (int i = 0; i < BURST; i++) {
      hold("a", 1000 + 10 * i, 1005 + 10 * i);
    }
    hold("a", 1000 + MICROS_PER_ID, 1005 + MICROS_PER_ID);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.GROUP_AT_ITS_RATE)).isEqualTo(2);

    hold("a", 2 * MICROS_PER_ID - 1000, 2 * MICROS_PER_ID);
    assertBreaks(Rule.OVER_GROUP_RATE);
  }

  private void fill(long until) {
    for (int i = 0; i < Setup.GROUP_LIMIT; i++) {
      hold("a", 1000, until);
    }
  }

  private void hold(String group, long from, long to) {
    Add add = new Add(group + Setup.SEPARATOR + adds.size(), 1, 1000, Kind.VERSIONED, NEVER);
    Ending ending = to == NEVER ? Ending.KILLED : Ending.HANDLED;
    Call call = new Call(new Lease(0, from), Holder.JOB_WORKER, 0, from, to, ending, List.of());
    adds.add(add);
    deliveries.add(new Delivery(add.id(), add.payload(), 1000, 1000, 1, call));
  }

  private Verdict check() {
    History history =
        new History(adds, List.of(), deliveries, Map.of(), new Timeline(), new Counts());
    return Checker.judge(history, Duration.ofSeconds(1), true);
  }

  private void assertBreaks(Rule rule) {
    assertThat(check().violations).containsOnlyKeys(rule);
  }
}
