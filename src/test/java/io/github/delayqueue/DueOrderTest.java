package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What has been due for longest goes first, also among waiting attempts and extra runs. */
class DueOrderTest extends SeriesCase {
  @Test
  void anEntryWithAWaitingExtraRunKeepsItsPlaceInTheBatch() throws Exception {
    DelayQueue queue = series(settings().shards(1), SUCCEEDS);
    queue.runNow("a");
    queue.add("before", START.minus(HOUR));
    queue.add("after", TOMORROW.plus(HOUR));
    advance(DAY.plus(HOUR));

    assertThat(queue.pollBatch()).extracting(Message::id).containsExactly("before", "a", "after");
    assertThat(queue.pollBatch()).isEmpty();
  }

  @Test
  void anEntryKeepsItsPlaceAlsoIfAnotherViewFoundItDueDuringTheExtraRun() throws Exception {
    DelayQueue queue = series(settings().shards(1), SUCCEEDS);
    DelayQueue early = queue.withOffset(DAY.negated());
    queue.runNow("a");
    Lease extra = claim(queue);
    assertThat(early.pollBatch()).isEmpty();
    extra.retry(HOUR);
    advance(DAY);
    queue.add("later", MS);
    advance(MS);
    queue.add("before", START);

    assertThat(queue.pollBatch()).extracting(Message::id).containsExactly("before", "a", "later");
  }

  @Test
  void aFollowUpAtTheHeadLetsNoLaterIdOvertakeAWaitingAttempt() throws Exception {
    DelayQueue queue = open(settings().shards(1));
    queue.add("waits");
    Lease lease = claim(queue);
    queue.add("waits", DAY);
    lease.retry(SECOND);
    queue.add("held");
    claim(queue);
    queue.add("held");
    queue.add("later", Duration.ofSeconds(2));
    advance(Duration.ofSeconds(2));

    assertThat(drainIds(queue)).containsExactly("waits", "later");
  }
}
