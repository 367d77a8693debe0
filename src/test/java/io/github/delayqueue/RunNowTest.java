package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunNowTest extends SeriesCase {
  @Test
  void aPollEndsASeriesThatHasNoPayloadAndLeavesNoMarkForALaterId() {
    DelayQueue queue = open(settings());
    queue.add("a");
    work(queue, SUCCEEDS, DAILY);
    assertThat(queue.withOffset(DAY.negated()).pollBatch().ids()).containsExactly("a");
    queue.add("a", TOMORROW);

    assertThat(queue.runNow("a")).isTrue();

    assertThat(queue.find("a").orElseThrow().dueAt()).isEqualTo(START);
  }

  @Test
  void aRunByHandLeavesTheSeriesAtItsTimeAndDoesNotAskForANextRun() {
    DelayQueue queue = series(settings(), SUCCEEDS);
    advance(Duration.ofHours(6));

    assertThat(queue.runNow("a")).isTrue();
    assertThat(queue.runNow("a")).isTrue();

    List<Message> asked = new ArrayList<>();
    List<Message> runs =
        work(
            queue,
            SUCCEEDS,
            run -> {
              asked.add(run);
              return DAILY.apply(run);
            });
    assertThat(runs)
        .singleElement()
        .extracting(Message::text, Message::firstDueAt)
        .containsExactly("digest", testTime.instant());
    assertThat(asked).isEmpty();
    assertNextRun(queue, TOMORROW);
    advance(Duration.ofHours(18));
    work(queue);
    assertNextRun(queue, TOMORROW.plus(DAY));
  }

  @Test
  void theNextRunKeepsItsSeriesWhateverEndsAnExtraRun() throws Exception {
    DelayQueue queue = series(settings(), SUCCEEDS);

    queue.runNow("a");
    claim(queue).ack();
    queue.runNow("a");
    assertThat(drain(queue)).hasSize(1);
    queue.runNow("a");
    Lease lease = claim(queue);
    queue.reschedule("a", TOMORROW.plus(HOUR));
    lease.fail(new IOException());

    assertRunNowIsExtra(queue, TOMORROW.plus(HOUR));
    queue.runNow("a");
    assertThat(queue.cancel("a")).isTrue();
    assertNothingIsLeft(queue);
  }

  @Test
  void aSeriesThatIsRunningIsNotRunAgainAndDoesNotMove() throws Exception {
    DelayQueue queue = series(settings(), SUCCEEDS);
    queue.runNow("a");
    Lease extra = claim(queue);
    assertThat(queue.runNow("a")).isFalse();
    extra.ack();
    advance(DAY);
    claim(queue);
    queue.add("a", TOMORROW.plus(DAY));

    assertThat(queue.runNow("a")).isFalse();

    assertNextRun(queue, TOMORROW.plus(DAY));
  }

  @Test
  void aNextRunThatIsDueRunsOnceAtItsOwnTime() {
    DelayQueue queue = series(settings(), SUCCEEDS);
    queue.runNow("a");
    advance(DAY.plus(MINUTE));

    assertThat(queue.runNow("a")).isTrue();

    assertThat(work(queue)).extracting(Message::firstDueAt).containsExactly(TOMORROW);
    assertNextRun(queue, TOMORROW.plus(DAY));
  }

  @Test
  void theBackoffOfAnExtraRunDoesNotDelayTheNextRun() throws Exception {
    DelayQueue queue = series(settings(), SUCCEEDS);
    advance(DAY.minus(MINUTE));
    queue.runNow("a");

    claim(queue).retry(new IOException());

    assertNextRun(queue, TOMORROW);
    advance(MINUTE);
    assertThat(work(queue)).extracting(Message::attempt).containsExactly(1);
    assertRunNowIsExtra(queue, TOMORROW.plus(DAY));
  }

  @Test
  void anAddThatMeetsAnExtraRunStartsASeriesAtItsOwnTime() throws Exception {
    DelayQueue queue = series(settings(), DIES);
    queue.cancel("a");
    queue.deadLetters().redriveAll();
    claim(queue).retry(new IOException());

    assertThat(queue.add("a", MINUTE)).isTrue();
    advance(MINUTE);

    assertThat(work(queue))
        .singleElement()
        .extracting(Message::text, Message::attempt, Message::firstDueAt)
        .containsExactly("digest", 1, START.plus(MINUTE));
    assertNextRun(queue, TOMORROW.plus(MINUTE));
  }

  @Test
  void aFlushHandlesAnExtraRunThatIsAllThereIs() throws Exception {
    DelayQueue queue = series(settings(), DIES);
    queue.cancel("a");
    queue.deadLetters().redriveAll();
    claim(queue).retry(new IOException());
    List<String> flushed = new ArrayList<>();

    assertThat(queue.flush(batch -> flushed.addAll(batch.ids()), MINUTE)).isTrue();

    assertThat(flushed).containsExactly("a");
    assertNothingIsLeft(queue);
  }

  @Test
  void aRetryOfASeriesRunsAtOnceAndKeepsTheSeriesTime() throws Exception {
    DelayQueue queue = series(settings(), SUCCEEDS);
    advance(DAY);
    claim(queue).retry(new IOException());
    advance(MINUTE);

    assertThat(queue.runNow("a")).isTrue();

    assertThat(work(queue)).extracting(Message::attempt).containsExactly(2);
    assertNextRun(queue, TOMORROW.plus(DAY));
  }

  @Test
  void anOrdinaryIdIsHandedOutInSpiteOfLingerAndOffset() throws Exception {
    DelayQueue queue = open(settings().linger(MINUTE)).withOffset(HOUR);
    queue.add(item("a", "x").after(DAY));

    assertThat(queue.runNow("a")).isTrue();

    assertThat(queue.pollBatch(Duration.ofSeconds(10)).ids()).containsExactly("a");
  }

  @Test
  void anIdThatIsAbsentOrHeldRunsOnlyIfItHasAFollowUp() throws Exception {
    DelayQueue queue = open(settings());
    assertThat(queue.runNow("a")).isFalse();
    queue.add("a");
    Lease lease = claim(queue);
    assertThat(queue.runNow("a")).isFalse();
    queue.add("a", DAY);

    assertThat(queue.runNow("a")).isTrue();

    assertThat(queue.pollBatch()).isEmpty();
    lease.ack();
    assertThat(drainIds(queue)).containsExactly("a");
  }

  @Test
  void aRunThatAnAddHasMovedStaysOrdinaryWhenItGetsItsOldTimeBack() {
    DelayQueue queue = series(settings().onRepeat(RepeatPolicy.keepEarliest()), SUCCEEDS);
    queue.add("a", HOUR);
    queue.reschedule("a", TOMORROW);

    queue.runNow("a");
    assertNextRun(queue, START);
  }

  @Test
  void anAddThatRestartsTheNextRunAtItsOwnTimeLeavesItInItsSeries() {
    DelayQueue queue = series(settings().onRepeat(RepeatPolicy.restartDelay()), SUCCEEDS);
    queue.runNow("a");
    queue.add("a", TOMORROW);

    assertRunNowIsExtra(queue, TOMORROW);
  }
}
