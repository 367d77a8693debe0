package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SeriesRedriveTest extends SeriesCase {
  private static Optional<Instant> cannotTell(Message run) {
    throw new IllegalStateException("unknown zone");
  }

  /** The function has thrown through both attempts of tomorrow's run. */
  private DelayQueue stoppedSeries() {
    DelayQueue queue = series(settings().rememberVersions(DAY.multipliedBy(9)), SUCCEEDS);
    advance(DAY);
    work(queue, SUCCEEDS, SeriesRedriveTest::cannotTell);
    advance(HOUR);
    work(queue, SUCCEEDS, SeriesRedriveTest::cannotTell);
    assertThat(queue.size()).isZero();
    assertThat(queue.deadLetters().count()).isOne();
    return queue;
  }

  @Test
  void aRedriveDoesNotReviveACancelledSeries() {
    DelayQueue queue = series(settings(), DIES);
    assertThat(queue.cancel("a")).isTrue();

    assertThat(queue.deadLetters().redriveAll()).isOne();

    assertThat(work(queue)).extracting(Message::text).containsExactly("digest");
    assertNothingIsLeft(queue);
  }

  @Test
  void anExtraRunStaysOneThroughAReleaseAnExpiryARetryAndItsOwnDeath() throws Exception {
    DelayQueue queue = series(settings().retry(RetryPolicy.steps(HOUR, HOUR)), DIES);
    queue.cancel("a");
    queue.deadLetters().redriveAll();

    claim(queue).release();
    claim(queue).retry(new SnoozeException(MINUTE));
    advance(MINUTE);
    claim(queue);
    advance(LEASE);
    claim(queue).retry(new IOException());
    advance(HOUR);
    assertThat(only(claim(queue).batch()))
        .extracting(Message::attempt, Message::firstDueAt)
        .containsExactly(3, START);
    advance(LEASE);
    assertThat(queue.pollBatch()).isEmpty();

    assertThat(queue.deadLetters().redriveAll()).isOne();
    assertThat(work(queue)).hasSize(1);
    assertNothingIsLeft(queue);
  }

  @Test
  void aRedriveLeavesARescheduledNextRunWhereItIs() {
    DelayQueue queue = series(settings(), DIES);
    queue.reschedule("a", TOMORROW.plus(HOUR));

    queue.deadLetters().redrive("a");

    assertThat(work(queue)).hasSize(1);
    assertNextRun(queue, TOMORROW.plus(HOUR));
  }

  @Test
  void aStoppedSeriesResumesWithItsOldTimesDespiteItsRememberedVersion() {
    DelayQueue queue = stoppedSeries();

    assertThat(queue.deadLetters().redriveAll()).isOne();

    assertThat(work(queue)).hasSize(1);
    assertNextRun(queue, TOMORROW.plus(DAY));
  }

  @Test
  void aStoppedSeriesThatWasCancelledStaysEnded() {
    assertOnlyAnExtraRunAfter(queue -> queue.cancel("a"));
  }

  @Test
  void aStoppedSeriesThatWasClearedStaysEnded() {
    assertOnlyAnExtraRunAfter(DelayQueue::clear);
  }

  private void assertOnlyAnExtraRunAfter(Consumer<DelayQueue> removal) {
    DelayQueue queue = stoppedSeries();
    removal.accept(queue);

    queue.deadLetters().redriveAll();

    assertThat(work(queue)).hasSize(1);
    assertNothingIsLeft(queue);
  }

  @Test
  void aStoppedSeriesThatWasAddedAgainKeepsItsNewTime() {
    DelayQueue queue = stoppedSeries();
    queue.add("a", TOMORROW.plus(DAY));

    queue.deadLetters().redriveAll();

    assertThat(work(queue)).hasSize(1);
    assertNextRun(queue, TOMORROW.plus(DAY));
  }

  @Test
  void theLetterOfAStoppedSeriesLeavesNothingWhenItIsTooOld() {
    DelayQueue queue = stoppedSeries();
    advance(DAY);

    open(settings().maxDeadLetterAge(HOUR)).pollBatch();

    assertThat(queue.deadLetters().count()).isZero();
    assertNothingIsLeft(queue);
  }

  @Test
  void aLetterOfASeriesIsStaleOnceAHigherVersionIsAcked() {
    DelayQueue queue = series(settings().rememberVersions(DAY), DIES);
    queue.add(item("a", "newer").withVersion(2));
    advance(DAY);
    work(queue);

    assertThat(queue.deadLetters().redriveAll()).isOne();

    assertThat(work(queue)).isEmpty();
  }

  @Test
  void aRedriveLeavesTheRetryOfARegularRunAsItIs() throws Exception {
    DelayQueue queue = series(settings().retry(RetryPolicy.steps(HOUR, HOUR)), DIES);
    advance(DAY);
    claim(queue).retry(new IOException());
    advance(MINUTE);

    queue.deadLetters().redriveAll();
    claim(queue).retry(MINUTE);
    advance(MINUTE);
    assertThat(work(queue)).extracting(Message::firstDueAt).containsExactly(TOMORROW.plus(MINUTE));

    assertThat(queue.find("a").orElseThrow())
        .extracting(Message::dueAt, Message::firstDueAt, Message::attempt)
        .containsExactly(TOMORROW.plus(HOUR), TOMORROW, 2);
  }

  @Test
  void aRunKeepsItsSeriesThroughEveryWayOfComingBack() throws Exception {
    DelayQueue queue =
        series(settings().retry(RetryPolicy.fixed(HOUR).withMaxAttempts(9)), SUCCEEDS);
    advance(DAY);
    claim(queue).release();
    claim(queue);
    advance(LEASE);
    claim(queue).retry(new IOException());
    advance(HOUR);
    claim(queue).retry(new SnoozeException(HOUR));
    queue.reschedule("a", MINUTE);
    queue.runNow("a");
    Lease withFollowUp = claim(queue);
    queue.add("a", DAY);
    withFollowUp.retry(new IOException());
    queue.runNow("a");
    claim(queue).fail(new IOException());
    queue.cancel("a");

    queue.deadLetters().redriveAll();

    assertThat(work(queue)).hasSize(1);
    assertNothingIsLeft(queue);
  }

  @Test
  void aRunKeepsItsSeriesThroughAFlush() throws Exception {
    DelayQueue queue = series(settings(), SUCCEEDS);
    queue.flush(batch -> DIES.handle(only(batch)), MINUTE);

    queue.deadLetters().redriveAll();

    assertThat(work(queue)).hasSize(1);
    assertNothingIsLeft(queue);
  }

  @Test
  void lettersStayWhileCancelledRunsAreHeldAndHoldNoOtherLetterBack() throws Exception {
    DelayQueue queue = open(settings().batchSize(1000));
    List<String> ids = ids(450);
    queue.addBatch(ids);
    work(queue, DIES, DAILY);
    advance(DAY);
    queue.remove(ids.subList(0, 10));
    Lease running = claim(queue);
    queue.remove(ids);

    assertThat(queue.deadLetters().redrive(ids.subList(5, 450))).isEqualTo(5);
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(5);
    running.ack();
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(440);

    assertThat(work(queue)).hasSize(450);
    assertThat(queue.latest(ids)).isEmpty();
  }

  @Test
  void aRedriveEndsTheBackoffOfAWaitingAttempt() throws Exception {
    DelayQueue queue = open(settings());
    queue.add(item("a", "dead"));
    claim(queue).fail(new IOException());
    queue.add(item("a", "waiting"));
    Lease lease = claim(queue);
    queue.add(item("a", "follow-up").at(TOMORROW));
    lease.retry(new IOException());

    assertThat(queue.deadLetters().redrive("a")).isOne();

    assertThat(drain(queue)).extracting(Message::text).containsExactly("waiting");
    assertNextRun(queue, TOMORROW);
  }

  @Test
  void anAddIsIgnoredIfAnExtraRunHasAHigherVersionAndThePendingEntryTheSame() {
    DelayQueue queue = series(settings(), DIES);
    queue.cancel("a");
    queue.add(item("a", "pending").withVersion(0).at(TOMORROW));
    queue.deadLetters().redriveAll();

    queue.add(item("a", "late").withVersion(0));
    assertThat(queue.find("a").orElseThrow().text()).isEqualTo("pending");
  }
}
