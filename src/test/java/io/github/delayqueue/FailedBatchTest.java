package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.Contract;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailedBatchTest extends Contract {
  @Test
  void aFailedBatchComesBackAsOneBatch() throws Exception {
    DelayQueue queue = queue();
    queue.addBatch(ids(1000));
    for (int i = 0; i < 5; i++) {
      claim(queue).retry();
    }

    Map<Instant, Long> idsByDueTime =
        queue.latest(ids(1000)).values().stream()
            .collect(Collectors.groupingBy(Message::dueAt, Collectors.counting()));

    assertThat(idsByDueTime.values()).allMatch(count -> count % 200 == 0);
  }

  @Test
  void theNeighboursOfAPoisonIdGetThroughByTheSixthAttempt() throws Exception {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(SECOND)));
    List<String> ids = ids(200);
    queue.addBatch(ids);
    List<Integer> failedSizes = new ArrayList<>();

    for (int attempt = 1; attempt <= 6; attempt++, advance(SECOND)) {
      while (queue.sizeDue() > 0) {
        Lease lease = claim(queue);
        if (lease.batch().ids().contains(ids.get(77))) {
          failedSizes.add(lease.batch().size());
          lease.retry();
        } else {
          lease.ack();
        }
      }
    }

    assertThat(failedSizes).containsExactly(200, 200, 50, 13, 4, 1);
    assertThat(queue.size()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "3, false, 3 3 1",
    "3, true, 3 3 1",
    "20, false, 20 20 5 2 1",
    "20, true, 20 20 5 2 1"
  })
  void eachRetryAfterTheFirstSplitsTheBatchThatFailed(int size, boolean expires, String sizes)
      throws Exception {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(SECOND)));
    List<String> ids = ids(size);
    queue.addBatch(ids);

    StringJoiner failedSizes = new StringJoiner(" ");
    for (; queue.size() + queue.sizeInFlight() > 1; advance(LEASE)) {
      for (Optional<Lease> next = queue.claim(NOW); next.isPresent(); next = queue.claim(NOW)) {
        if (!next.get().batch().ids().contains(ids.get(0))) {
          next.get().ack();
          continue;
        }
        failedSizes.add(Integer.toString(next.get().batch().size()));
        if (!expires) {
          next.get().retry();
        }
      }
    }
    assertThat(failedSizes).hasToString(sizes);
  }

  @Test
  void theStatsShowForHowLongEveryAttemptHasFailed() throws Exception {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(MINUTE)));
    assertThat(queue.stats().lastError()).isEmpty();
    queue.addBatch(anyIds(20));
    while (queue.sizeDue() > 0) {
      claim(queue).retry(new IOException("refused"));
    }
    advance(Duration.ofSeconds(5));

    assertThat(queue().stats())
        .extracting(QueueStats::due, QueueStats::failingFor, QueueStats::lastError)
        .containsExactly(0L, Duration.ofSeconds(5), Optional.of("java.io.IOException: refused"));
    assertThat(queue.stats().toString()).doesNotContain("refused");

    advance(MINUTE);
    claim(queue).ack();
    advance(SECOND);
    assertThat(queue.stats().failingFor()).as("after an ack in one shard").isZero();
    assertThat(queue.stats().lastError()).isPresent();
  }

  @Test
  void anIdleQueueStopsFailingFiveMinutesAfterItsLastRetry() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");
    claim(queue).fail(new IOException());
    advance(Duration.ofMinutes(5));
    queue.pollBatch();
    assertThat(queue.stats().failingFor()).isEqualTo(Duration.ofMinutes(5));

    advance(MS);
    queue.pollBatch();

    assertThat(queue.stats().failingFor()).isZero();
  }

  @Test
  void aDeadLetterKeepsEachCauseOfALongError() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");

    claim(queue)
        .fail(
            new IllegalStateException(
                "x".repeat(1100),
                new SQLException("😀".repeat(1100), new IOException("disk full"))));

    assertThat(queue.deadLetters().list(0, 1).get(0).lastError())
        .hasSizeBetween(990, 1000)
        .startsWith("java.lang.IllegalStateException: xxxxxxxx")
        .contains("; caused by java.sql.SQLException: 😀😀😀😀")
        .endsWith("😀; caused by java.io.IOException: disk full");
  }

  @Test
  void aVeryLongChainOfCausesKeepsBothEnds() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");
    Exception error = new IOException("root");
    for (int i = 0; i < 100; i++) {
      error = new IllegalStateException("layer " + i, error);
    }

    claim(queue).fail(error);

    assertThat(queue.stats().lastError().orElseThrow())
        .hasSizeLessThanOrEqualTo(1000)
        .startsWith("java.lang.IllegalStateException: layer 99;")
        .endsWith("java.io.IOException: root");
  }
}
