package io.github.delayqueue.chaos;

import static io.github.delayqueue.chaos.History.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.chaos.Timeline.Span;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Small histories of one id, whose first add is due at 1,000 µs, under leases of 5,000 µs. */
class CheckerTest {
  private final List<Add> adds = new ArrayList<>(List.of(acknowledged(1, 1000, Kind.VERSIONED)));
  private final List<Delivery> deliveries = new ArrayList<>();
  private final Map<Lease, Long> renewals = new HashMap<>();
  private final Timeline timeline = new Timeline();
  private boolean remembersVersions;

  @Test
  void aNewerPayloadStandsForAnOlderAddAndAnUnacknowledgedAddMayVanish() {
    adds.add(unanswered(2, 1500, Kind.VERSIONED));
    adds.add(unanswered(3, 1600, Kind.VERSIONED));
    deliver("a@2", 1000, 1, handled(1000, 2000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void anAddThatNeverComesOutIsLost() {
    assertBreaks(Rule.LOST);
  }

  @Test
  void anAddIsLostIfOnlyAnOlderPayloadIsHandled() {
    adds.add(acknowledged(2, 1500, Kind.VERSIONED));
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
    deliver(
        "a@1",
        1000,
        2,
        new Call(
            new Lease(0, 2000), Holder.BATCH_WORKER, 9000, 9100, 9200, Ending.HANDLED, List.of()));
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
    deliver("a@1", 1000, 1, killed(1000));
    deliver("a@1", 1000, 1, handled(8000, 9000));
    timeline.crashes().addAll(List.of(500L, 8500L));
    assertBreaks(Rule.FORGOTTEN_CLAIM);

    timeline.crashes().add(3000L);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.FORGOTTEN_IN_A_CRASH)).isEqualTo(1);
  }

  @Test
  void aRenewedLeaseIsHeldToItsNewEnd() {
    renewals.put(new Lease(0, 1000), 8000L);
    deliver("a@1", 1000, 1, handled(1000, 9000));
    deliver("a@1", 1000, 2, handled(7999, 9500));
    assertBreaks(Rule.TWO_LEASES);

    deliveries.remove(1);
    deliver("a@1", 1000, 2, handled(8000, 9500));
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.TAKEN_OVER)).isEqualTo(1);
  }

  @Test
  void aRenewalOfTheSameTokenInAnotherShardCountsForNothing() {
    renewals.put(new Lease(1, 1000), 8000L);
    deliver("a@1", 1000, 1, killed(1000));
    deliver("a@1", 1000, 2, handled(6000, 7000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aTaskThatHasEndedIsFreeWhileItsLeaseIsRenewedForOthers() {
    renewals.put(new Lease(0, 1000), 20_000L);
    deliver("a@1", 1000, 1, call(Holder.TASK_WORKER, 1000, 2000, Ending.RETRIED));
    deliver("a@1", 3000, 2, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aLongHandlerCountsAsHeldOnlyIfRenewalsCoverAllOfIt() {
    deliver("a@1", 1000, 1, handled(1000, 9000));
    renewals.put(new Lease(0, 1000), 8000L);
    assertThat(check().count(Case.HELD_BY_RENEWALS)).isZero();

    renewals.put(new Lease(0, 1000), 10_000L);
    assertThat(check().count(Case.HELD_BY_RENEWALS)).isEqualTo(1);
  }

  @Test
  void aHandlerThatGoesOnBesideItsSuccessorIsASecondHolder() {
    takeOverFrom(Holder.TASK_WORKER, HolderRules.STEPS_TO_STOP + 1);
    assertBreaks(Rule.TWO_HOLDERS);
  }

  @Test
  void aHandlerMayTakeAFewStepsToStop() {
    takeOverFrom(Holder.BATCH_WORKER, HolderRules.STEPS_TO_STOP);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void theFirstReleaseNeedNotStopItsHandler() {
    takeOverFrom(Holder.FIRST_RELEASE, HolderRules.STEPS_TO_STOP + 1);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aFailedProbeGivesItsAttemptBack() {
    outage(1000, 2000);
    deliver("a@1", 1000, 1, call(Holder.BATCH_WORKER, 1000, 2000, Ending.FAILED));
    deliver("a@1", 1000, 1, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.PROBE)).isEqualTo(1);
  }

  @Test
  void anAttemptThatWasRetriedDoesNotComeAgain() {
    deliver("a@1", 1000, 1, call(Holder.BATCH_WORKER, 1000, 2000, Ending.RETRIED));
    deliver("a@1", 1000, 1, handled(3000, 4000));
    assertBreaks(Rule.FORGOTTEN_CLAIM);
  }

  @Test
  void aFailedBatchOfTwoIsNoProbeAndDoesNotComeAgain() {
    Call batch = call(Holder.BATCH_WORKER, 1000, 2000, Ending.FAILED);
    deliver("a@1", 1000, 1, batch);
    deliverAnotherId(batch);
    deliver("a@1", 1000, 1, handled(3000, 4000));
    assertBreaks(Rule.FORGOTTEN_CLAIM);
  }

  @Test
  void theFirstReleaseNeitherProbesNorGivesAFailedAttemptBack() {
    outage(1000, 2000);
    Call batch = call(Holder.FIRST_RELEASE, 1000, 2000, Ending.FAILED);
    deliver("a@1", 1000, 1, batch);
    deliver("a@1", 1000, 1, handled(3000, 4000));
    assertBreaks(Rule.FORGOTTEN_CLAIM);

    deliverAnotherId(batch);
    assertBreaks(Rule.FORGOTTEN_CLAIM);
  }

  @Test
  void aBatchOfTwoInAnOutageIsNoProbe() {
    outage(1000, 2000);
    Call batch = call(Holder.BATCH_WORKER, 1000, 2000, Ending.RETRIED);
    deliver("a@1", 1000, 1, batch);
    deliverAnotherId(batch);
    deliver("a@1", 3000, 2, handled(3000, 4000));
    assertBreaks(Rule.NOT_A_PROBE);
  }

  @Test
  void aTaskWorkerThatClaimsNothingInAnOutageIsHeldBack() {
    timeline.outages().add(new Span(1000, 2500));
    failTwiceAndComeBack(3000, 2);
    assertBreaks(Rule.TASKS_HELD_BACK);
  }

  @Test
  void aFailedTaskIsNoProbeAndDoesNotKeepItsDueTime() {
    deliver("a@1", 1000, 1, call(Holder.TASK_WORKER, 1000, 2000, Ending.FAILED));
    deliver("a@1", 1000, 1, handled(3000, 4000));
    assertBreaks(Rule.FORGOTTEN_CLAIM);
  }

  @Test
  void anIdsFirstFailureInAnOutageMayUseAnAttempt() {
    outage(1000, 2500);
    failTwiceAndComeBack(3000, 2);
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.FREE_FAILURE)).isEqualTo(1);
  }

  @Test
  void aSecondFailureUsesNoAttemptIfBothLieInOneOutage() {
    failTwiceAndComeBack(3000, 3);
    outage(1500, 2500);
    assertThat(check().violations).isEmpty();

    timeline.outages().set(0, new Span(1000, 2500));
    assertBreaks(Rule.USED_ATTEMPT);
  }

  @Test
  void anExpiredLeaseMayUseAnAttemptInAnOutage() {
    outage(1000, 2500);
    failTwiceAndComeBack(7000, 3);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aSnoozeUsesNoAttempt() {
    deliver("a@1", 1000, 1, call(Holder.JOB_WORKER, 1000, 2000, Ending.SNOOZED));
    deliver("a@1", 3000, 2, handled(3000, 4000));
    assertBreaks(Rule.USED_ATTEMPT);

    deliveries.remove(1);
    deliver("a@1", 3000, 1, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.SNOOZE)).isEqualTo(1);
  }

  @Test
  void anIdThatDiesIsLostUnlessItsRedriveIsHandled() {
    deliver("a@1", 1000, 1, call(Holder.TASK_WORKER, 1000, 2000, Ending.DIED));
    assertBreaks(Rule.LOST);

    deliver("a@1", 3000, 1, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.REDRIVEN)).isEqualTo(1);
  }

  @Test
  void aFollowUpKeepsItsTimeWhileTheAttemptComesBack() {
    failWithAFollowUpAnsweredAt(1900);
    deliver("a@1", 3000, 2, handled(3000, 4000));
    deliver("a@1500", 9000, 1, handled(9000, 9500));
    assertThat(check().violations).isEmpty();
    assertThat(check().count(Case.FOLLOW_UP_BESIDE_A_RETRY)).isEqualTo(1);
  }

  @Test
  void onlyTheFirstReleaseMayTakeAFollowUpAlongWithARetry() {
    failWithAFollowUpAnsweredAt(1900);
    deliver("a@1500", 3000, 2, handled(3000, 4000));
    timeline.firstReleaseLives().addAll(List.of(new Span(0, 999), new Span(3001, 5000)));
    assertBreaks(Rule.EARLY_FOLLOW_UP);

    timeline.firstReleaseLives().add(new Span(2100, 2200));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aCrashFailoverMayTurnAFollowUpIntoARepeat() {
    failWithAFollowUpAnsweredAt(1900);
    deliver("a@1500", 3000, 2, handled(3000, 4000));
    timeline.crashes().add(1200L);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void anAddThatMayHaveMetABackoffIsNoFollowUp() {
    failWithAFollowUpAnsweredAt(2100);
    deliver("a@1500", 3000, 2, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void ofAddsThatMergeWithoutVersionsTheLastMustWin() {
    addTwoWithoutVersions(acknowledged(1, 1000, Kind.UNVERSIONED));
    deliver("a@1", 1000, 1, handled(1000, 2000));
    assertBreaks(Rule.LOST);
  }

  @Test
  void ofAddsThatMergeWithVersionsTheHighestMustWinEvenIfALowerOneFailed() {
    adds.set(0, acknowledged(2, 1000, Kind.VERSIONED));
    adds.add(unanswered(1, 1000, Kind.VERSIONED));
    deliver("a@1", 1000, 1, handled(1000, 2000));
    assertBreaks(Rule.LOST);
  }

  @Test
  void aFailedAddWithoutAVersionMayLandLast() {
    addTwoWithoutVersions(unanswered(1, 1000, Kind.UNVERSIONED));
    deliver("a@2", 1000, 1, call(Holder.BATCH_WORKER, 1000, 2000, Ending.RETRIED));
    deliver("a@1", 3000, 2, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void oneThreadsAddsComeOutInOrderUnlessACrashFailoverLiesBetween() {
    addTwoWithoutVersions(acknowledged(1, 1000, Kind.UNVERSIONED));
    deliverNewerThenOlder();
    timeline.firstReleaseLives().add(new Span(0, 9000));
    assertBreaks(Rule.OLDER_PAYLOAD);

    timeline.crashes().add(2500L);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aLowerVersionMayFollowOnlyWhereNobodyRemembersTheHigher() {
    adds.add(acknowledged(2, 1000, Kind.VERSIONED));
    deliverNewerThenOlder();
    assertThat(check().violations).isEmpty();

    remembersVersions = true;
    assertBreaks(Rule.OLDER_PAYLOAD);

    timeline.firstReleaseLives().add(new Span(500, 1500));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void aHandledPayloadThatComesAgainAsAFirstAttemptIsALateCopy() {
    deliver("a@1", 1000, 1, handled(1000, 2000));
    deliver("a@1", 3000, 1, handled(3000, 4000));
    assertBreaks(Rule.LATE_COPY);

    timeline.crashes().add(2500L);
    assertThat(check().violations).isEmpty();
  }

  @Test
  void anAddMayBeAppliedAgainUntilItReturns() {
    adds.set(0, new Add("a", 1, 1000, Kind.PLAIN, 2500));
    deliver("a@1", 1000, 1, handled(1000, 2000));
    deliver("a@1", 3000, 1, handled(3000, 4000));
    assertThat(check().violations).isEmpty();
  }

  @Test
  void theLastReleaseMustStopItsHandler() {
    takeOverFrom(Holder.LAST_RELEASE, HolderRules.STEPS_TO_STOP + 1);
    assertBreaks(Rule.TWO_HOLDERS);
  }

  /** In it, a task worker claims two other ids at once. */
  private void outage(long from, long to) {
    timeline.outages().add(new Span(from, to));
    int shard = 1;
    for (Holder holder : List.of(Holder.TASK_WORKER, Holder.JOB_WORKER)) {
      String id = "x" + shard;
      Call task =
          new Call(new Lease(shard++, from), holder, 0, from, to, Ending.RETRIED, List.of());
      adds.add(new Add(id, 1, 1000, Kind.VERSIONED, NEVER));
      deliveries.add(new Delivery(id, id + "@1", 1000, 0, 1, task));
    }
  }

  private void failTwiceAndComeBack(long at, int attempt) {
    deliver("a@1", 1000, 1, call(Holder.TASK_WORKER, 1000, 1100, Ending.RETRIED));
    deliver("a@1", 2000, 2, call(Holder.TASK_WORKER, 2000, 2100, Ending.RETRIED));
    deliver("a@1", 3000, attempt, handled(at, at + 100));
  }

  private void takeOverFrom(Holder holder, int stepsAfterwards) {
    List<Long> steps = LongStream.range(5990, 6001 + stepsAfterwards).boxed().toList();
    deliver(
        "a@1", 1000, 1, new Call(new Lease(0, 1000), holder, 0, 1000, 9000, Ending.HANDLED, steps));
    deliver("a@1", 1000, 2, handled(6000, 7000));
  }

  /** The attempt runs from 1,000 to 2,000. The follow-up is sent at 1,500, for 9,000. */
  private void failWithAFollowUpAnsweredAt(long answered) {
    adds.add(new Add("a", 1500, 9000, Kind.FOLLOW_UP, answered));
    deliver("a@1", 1000, 1, call(Holder.BATCH_WORKER, 1000, 2000, Ending.RETRIED));
  }

  private void addTwoWithoutVersions(Add first) {
    adds.set(0, first);
    adds.add(acknowledged(2, 1000, Kind.UNVERSIONED));
  }

  private void deliverNewerThenOlder() {
    deliver("a@2", 1000, 1, handled(1000, 2000));
    deliver("a@1", 3000, 1, handled(3000, 4000));
  }

  private void deliverAnotherId(Call call) {
    adds.add(new Add("b", 1, 1000, Kind.VERSIONED, NEVER));
    deliveries.add(new Delivery("b", "b@1", 1000, 0, 1, call));
  }

  private static Add acknowledged(long version, long due, Kind kind) {
    return new Add("a", version, due, kind, 900);
  }

  private static Add unanswered(long version, long due, Kind kind) {
    return new Add("a", version, due, kind, NEVER);
  }

  private static Call call(Holder holder, long at, long ended, Ending ending) {
    return new Call(new Lease(0, at), holder, at, at, ended, ending, List.of());
  }

  private static Call handled(long at, long ended) {
    return call(Holder.BATCH_WORKER, at, ended, Ending.HANDLED);
  }

  private static Call killed(long at) {
    return call(Holder.BATCH_WORKER, at, NEVER, Ending.KILLED);
  }

  private void deliver(String payload, long due, int attempt, Call call) {
    deliveries.add(new Delivery("a", payload, due, 0, attempt, call));
  }

  private Verdict check() {
    History history = new History(adds, List.of(), deliveries, renewals, timeline, new Counts());
    return Checker.judge(history, Duration.ofMillis(5), remembersVersions);
  }

  private void assertBreaks(Rule rule) {
    assertThat(check().violations).containsOnlyKeys(rule);
  }
}
