package io.github.delayqueue.chaos;

import static io.github.delayqueue.chaos.History.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.Checker.Rule;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Claim;
import io.github.delayqueue.chaos.History.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Small histories of one id, whose first add is due at 1,000 µs, under leases of 5,000 µs. */
class CheckerTest {
  private final List<Add> adds = new ArrayList<>(List.of(new Add("a", 1, 1000, true)));
  private final List<Delivery> deliveries = new ArrayList<>();
  private final List<Long> crashes = new ArrayList<>();

  @Test
  void aNewerPayloadStandsForAnOlderAddAndAnUnacknowledgedAddMayVanish() {
    adds.add(new Add("a", 2, 1500, false));
    adds.add(new Add("a", 3, 1600, false));
    deliver("a@2", 1000, 1, handled(1000, 2000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void anAddThatNeverComesOutIsLost() {
    assertBreaks(Rule.LOST);
  }

  @Test
  void anAddIsLostIfOnlyAnOlderPayloadIsHandled() {
    adds.add(new Add("a", 2, 1500, true));
    deliver("a@1", 1000, 1, handled(1000, 2000));
    assertBreaks(Rule.LOST);
  }

  @Test
  void anAddIsLostIfItsOnlyHandlerIsKilled() {
    deliver("a@1", 1000, 1, killed(1000));
    assertBreaks(Rule.LOST);
  }

  @Test
  void aPayloadOfAnotherIdIsForeign() {
    deliver("a@1", 1000, 1, handled(1000, 2000));
    deliver("b@1", 3000, 1, handled(3000, 4000));
    assertBreaks(Rule.FOREIGN_PAYLOAD);
  }

  @Test
  void aClaimBeforeTheMessagesDueTimeIsEarly() {
    deliver("a@1", 2000, 1, handled(1999, 3000));
    assertBreaks(Rule.EARLY);
  }

  @Test
  void aClaimBeforeTheAddsDueTimeIsEarlyWhateverTheMessageSays() {
    deliver("a@1", 0, 1, handled(999, 3000));
    assertBreaks(Rule.EARLY);
  }

  @Test
  void aClaimWhileAHandlerRunsIsASecondLease() {
    deliver("a@1", 1000, 1, handled(1000, 3000));
    deliver("a@1", 1000, 2, handled(2999, 4000));
    assertBreaks(Rule.TWO_LEASES);
  }

  @Test
  void aKilledWorkerHoldsItsLeaseUntilItExpires() {
    deliver("a@1", 1000, 1, killed(1000));
    deliver("a@1", 1000, 2, handled(5999, 7000));
    assertBreaks(Rule.TWO_LEASES);
  }

  @Test
  void anExpiredLeaseMayBeTakenOverWhileItsHandlerRuns() {
    deliver("a@1", 1000, 1, handled(1000, 9000));
    deliver("a@1", 1000, 2, handled(6000, 7000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aLaterClaimWithASmallerTokenIsOutOfOrder() {
    deliver("a@1", 1000, 1, handled(8000, 9000));
    deliver("a@1", 1000, 2, new Claim(2000, 9000, 9100, 9200, true));
    assertBreaks(Rule.TOKEN_ORDER);
  }

  @Test
  void aTokenThatComesTwiceIsOutOfOrder() {
    deliver("a@1", 1000, 1, handled(1000, 1000));
    deliver("a@1", 1000, 2, handled(1000, 2000));
    assertBreaks(Rule.TOKEN_ORDER);
  }

  @Test
  void onlyACrashFailoverBetweenTwoClaimsExcusesForgettingTheFirst() {
    deliver("a@1", 1000, 1, handled(1000, 2000));
    deliver("a@1", 1000, 1, handled(8000, 9000));
    crashes.addAll(List.of(500L, 8500L));
    assertBreaks(Rule.FORGOTTEN_CLAIM);

    crashes.add(3000L);
    assertThat(check().violations).isEmpty();
    assertThat(check().forgottenInCrashes).isEqualTo(1);
  }

  private static Claim handled(long at, long ended) {
    return new Claim(at, at, at, ended, true);
  }

  private static Claim killed(long at) {
    return new Claim(at, at, at, NEVER, false);
  }

  private void deliver(String payload, long due, int attempt, Claim claim) {
    deliveries.add(new Delivery("a", payload, due, attempt, claim));
  }

  private Checker check() {
    return new Checker(new History(adds, deliveries, crashes), Duration.ofMillis(5));
  }

  private void assertBreaks(Rule rule) {
    assertThat(check().violations).containsOnlyKeys(rule);
  }
}
