package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.Contract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A view with an offset behaves like a queue that was built with it. */
class ViewTest extends Contract {
  @ParameterizedTest
  @CsvSource({
    "true, retry",
    "true, release",
    "true, expiry",
    "false, retry",
    "false, release",
    "false, expiry"
  })
  void aFollowUpKeepsItsChosenTimeWhenTheAttemptComesBack(boolean isView, String ending)
      throws Exception {
    DelayQueue queue = isView ? queue().withOffset(HOUR) : open(stepped().offset(HOUR));
    queue.add(item("a", "first").at(START.minus(HOUR)));
    Lease lease = claim(queue);
    queue.add(item("a", "second").at(START));
    switch (ending) {
      case "retry" -> lease.retry(SECOND);
      case "release" -> lease.release();
      default -> {}
    }
    advance(LEASE);

    assertThat(drain(queue)).extracting(Message::text).containsExactly("first");
    advance(HOUR.minus(LEASE));
    assertThat(drain(queue)).extracting(Message::text).containsExactly("second");
  }

  @Test
  void aViewWithNoOffsetMergesAFollowUpThatIsDueForIt() throws Exception {
    DelayQueue view = open(stepped().offset(HOUR)).withOffset(NOW);
    view.add(item("a", "first").at(START.minus(MINUTE)));
    Lease lease = claim(view);
    view.add(item("a", "second").at(START));
    lease.release();
    assertThat(drain(view)).extracting(Message::text).containsExactly("second");
  }

  @Test
  void aFlushMakesAFollowUpDueThatWasDueOnlyForAnotherView() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");
    claim(queue);
    queue.add("a", HOUR);
    assertThat(queue.withOffset(HOUR.negated()).pollBatch()).isEmpty();

    assertThat(queue.flush(batch -> {}, NOW)).isFalse();
    assertThat(queue.find("a").orElseThrow().dueAt()).isEqualTo(START);
  }
}
