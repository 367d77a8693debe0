package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.RetryAfterException;
import io.github.delayqueue.SnoozeException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** After a rollback, the handler gets one more call with the ids that it did not name. */
class SecondCallTest extends TransactionCase {
  static class WantsNoTransaction extends Plain {
    @Override
    @Transactional(propagation = Propagation.NEVER)
    public void write(Batch batch) throws Exception {
      super.write(batch);
    }
  }

  @Test
  void aTransactionalMethodWritesItsGoodRowsInTheSameAttempt() {
    assertOnlyTheBadIdIsLeft(failAndThen(batch -> insertGoodRows()));
    assertThat(calls).containsExactly(IDS, GOOD);
  }

  @Test
  void aHandlerThatUsedNoTransactionIsNotCalledAgain() {
    assertOnlyTheBadIdIsLeft(run(new Plain(), batch -> writeAndFail()));
    assertThat(calls).containsExactly(IDS);
  }

  @Test
  void anAnnotationThatStartsNoTransactionCausesNoSecondCall() {
    run(new WantsNoTransaction(), batch -> writeAndFail());
    assertThat(calls).containsExactly(IDS);
  }

  @Test
  void theNamedIdsKeepTheirErrorsWhenTheSecondCallFails() {
    properties(FLEET + "retry.max-attempts=1");
    DelayQueue queue =
        failAndThen(
            batch -> {
              throw new AssertionError("gone");
            });
    assertThat(lettersOf(queue))
        .hasEntrySatisfying("bad", error -> assertThat(error).contains("refused"))
        .hasEntrySatisfying("a", error -> assertThat(error).contains("gone"))
        .hasEntrySatisfying("b", error -> assertThat(error).contains("gone"));
  }

  @Test
  void anErrorOfEitherCallStillSaysWhatHappensToItsId() {
    DelayQueue queue =
        run(
            new RollsBack(),
            batch -> {
              throw batch.size() == 3
                  ? new PartialFailureException(
                      Map.of(
                          "bad",
                          new RetryAfterException(Duration.ofDays(2), new SQLException("busy"))))
                  : new PermanentFailureException(new SQLException("too long"));
            });
    assertThat(lettersOf(queue)).containsOnlyKeys(GOOD);
    assertThat(queue.find("bad").orElseThrow().dueAt())
        .isAfter(Instant.now().plus(Duration.ofDays(1)));
  }

  @Test
  void aSnoozeInEitherCallUsesNoAttempt() {
    DelayQueue queue =
        run(
            new RollsBack(),
            batch -> {
              SnoozeException snooze = new SnoozeException(HOUR);
              throw batch.size() == 3
                  ? new PartialFailureException(List.of("bad"), snooze)
                  : snooze;
            });
    assertThat(calls).containsExactly(IDS, GOOD);
    assertThat(IDS).allMatch(id -> queue.find(id).orElseThrow().attempt() == 1);
  }

  @Test
  void aSecondRollbackAcksNothingAndCausesNoThirdCall() {
    assertNothingIsAcked(
        failAndThen(
            batch -> {
              insert("a");
              throw new PartialFailureException(List.of("b"), new SQLException("refused too"));
            }));
    assertThat(calls).containsExactly(IDS, GOOD);
  }

  @Test
  void aSecondCallThatCommitsAndNamesAnIdAcksTheRest() {
    DelayQueue queue =
        run(
            new Plain(),
            batch -> {
              if (batch.size() == 3) {
                transaction.executeWithoutResult(status -> writeAndFail());
              }
              transaction.executeWithoutResult(status -> insert("a"));
              throw new PartialFailureException(List.of("b"), new SQLException("refused too"));
            });
    assertThat(rows()).containsExactly("a");
    assertThat(queue.latest(IDS)).containsOnlyKeys("b", "bad");
  }

  @Test
  void anExceptionThatNamesAnIdOutsideTheBatchFailsItAllWithNoSecondCall() {
    assertNothingIsAcked(
        run(
            new RollsBack(),
            batch -> {
              throw new PartialFailureException(List.of("other"), new SQLException("refused"));
            }));
    assertThat(calls).containsExactly(IDS);
  }

  @Test
  void anExceptionThatNamesEveryIdCausesNoSecondCall() {
    assertNothingIsAcked(
        run(
            new RollsBack(),
            batch -> {
              throw new PartialFailureException(IDS, new SQLException("refused"));
            }));
    assertThat(calls).containsExactly(IDS);
  }

  @Test
  void theTimeLimitInterruptsTheSecondCall() {
    properties(FLEET + "worker.max-handling-time=2s");
    assertNothingIsAcked(failAndThen(batch -> new CountDownLatch(1).await()));
    assertThat(calls).containsExactly(IDS, GOOD);
  }

  @Test
  void noSecondCallBeginsAfterTheTimeLimitThoughTheHandlerSwallowedItsInterrupt() {
    properties(FLEET + "worker.max-handling-time=200ms");
    assertNothingIsAcked(
        run(
            new RollsBack(),
            batch -> {
              assertThat(catchThrowable(() -> Thread.sleep(60_000))).isNotNull();
              Thread.sleep(200);
              writeAndFail();
            }));
    assertThat(calls).containsExactly(IDS);
  }

  private DelayQueue failAndThen(BatchHandler second) {
    return run(
        new RollsBack(),
        batch -> {
          if (batch.ids().contains("bad")) {
            writeAndFail();
          }
          second.handle(batch);
        });
  }

  private static Map<String, String> lettersOf(DelayQueue queue) {
    return queue.deadLetters().list(0, 10).stream()
        .collect(Collectors.toMap(DeadLetter::id, DeadLetter::lastError));
  }
}
