package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.PermanentFailureException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An id is acked only if its row is in the database. */
class TransactionTest extends TransactionCase {
  @Test
  void theCommitComesBeforeTheAck() {
    DelayQueue observer = open(realTime());
    AtomicLong inFlightAtCommit = new AtomicLong();
    run(
        new RollsBack(),
        batch -> {
          insertGoodRows();
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  inFlightAtCommit.set(observer.sizeInFlight());
                }
              });
        });
    assertThat(inFlightAtCommit).hasValue(3);
    assertThat(rows()).containsExactly("a", "b");
    assertThat(observer.latest(IDS)).isEmpty();
  }

  @Test
  void aPartialFailureThatRollsBackTheMethodsTransactionAcksNothing() {
    assertNothingIsAcked(run(new RollsBack(), batch -> writeAndFail()));
  }

  @Test
  void aPartialFailureThatRollsBackATemplateAcksNothingDespiteOtherCommits() {
    assertNothingIsAcked(
        run(
            new Plain(),
            batch -> {
              transaction.executeWithoutResult(status -> rows());
              try {
                transaction.executeWithoutResult(status -> writeAndFail());
              } finally {
                transaction.executeWithoutResult(status -> rows());
              }
            }));
  }

  @Test
  void aPartialFailureThatRollsBackAnInnerTransactionAcksNothingThoughTheOuterCommits() {
    transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    assertNothingIsAcked(
        run(new Commits(), batch -> transaction.executeWithoutResult(status -> writeAndFail())));
  }

  @Test
  void aPartialFailureFromARollbackOnlyTransactionAcksNothing() {
    assertNothingIsAcked(
        run(
            new Commits(),
            batch -> {
              TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
              writeAndFail();
            }));
  }

  @Test
  void aPartialFailureFromATransactionThatIsEndedByHandAcksNothing() {
    assertNothingIsAcked(
        run(
            new Plain(),
            batch -> {
              TransactionStatus status = manager.getTransaction(null);
              try {
                writeAndFail();
              } finally {
                manager.rollback(status);
              }
            }));
  }

  @Test
  void aPartialFailureThatAnotherThreadMadeAcksNothingAfterARollback() {
    assertNothingIsAcked(
        run(
            new RollsBack(),
            batch -> {
              insertGoodRows();
              throw CompletableFuture.supplyAsync(
                      TransactionCase::partial, task -> new Thread(task).start())
                  .join();
            }));
  }

  @Test
  void aPartialFailureFromAManagerThatIsNoBeanAcksNothing() {
    TransactionTemplate own = new TransactionTemplate(new JdbcTransactionManager(database));
    assertNothingIsAcked(
        run(new Plain(), batch -> own.executeWithoutResult(status -> writeAndFail())));
  }

  @Test
  void aPermanentFailureInARolledBackTransactionKillsOnlyItsOwnId() {
    DelayQueue queue =
        run(
            new RollsBack(),
            batch -> {
              insertGoodRows();
              throw new PartialFailureException(
                  Map.of("bad", new PermanentFailureException(new SQLException("too long"))));
            });
    assertThat(queue.latest(IDS)).containsOnlyKeys("a", "b");
    assertThat(queue.stats().dead()).isEqualTo(1);
  }

  @Test
  void aPartialFailureAfterACommitAcksTheRest() {
    assertOnlyTheBadIdIsLeft(
        run(
            new Plain(),
            batch -> {
              transaction.executeWithoutResult(status -> insertGoodRows());
              throw partial();
            }));
  }

  @Test
  void aPartialFailureThatTheTransactionCommitsOnAcksTheRest() {
    assertOnlyTheBadIdIsLeft(run(new Commits(), batch -> writeAndFail()));
  }

  @Test
  void aTransactionForEachRowAcksTheRestThoughTheLastIsRolledBack() {
    assertOnlyTheBadIdIsLeft(run(new Plain(), this::writeRowByRow));
    assertThat(calls).containsExactly(IDS, GOOD);
  }

  @Test
  void aSavepointForEachRowAcksTheRest() {
    transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    assertOnlyTheBadIdIsLeft(run(new Commits(), this::writeRowByRow));
    assertThat(calls).containsExactly(IDS);
  }

  @Test
  void theWholeBatchAndThenEachRowAcksTheRest() {
    BatchHandler recipe =
        batch -> {
          try {
            transaction.executeWithoutResult(status -> batch.ids().forEach(this::insert));
          } catch (DataIntegrityViolationException someRowIsBad) {
            writeRowByRow(batch);
          }
        };
    assertOnlyTheBadIdIsLeft(run(new Plain(), recipe));
    assertThat(calls).containsExactly(IDS);
  }

  @Test
  void anExceptionThatIsMadeBeforeItsTransactionAcksNoIdWithoutItsRow() {
    assertSecondCallWrites(
        batch -> {
          PartialFailureException early = partial();
          transaction.executeWithoutResult(status -> writeAndThrow(early));
        });
  }

  @Test
  void anExceptionThatIsMadeBeforeTheLastRollbackAcksNoIdWithoutItsRow() {
    assertSecondCallWrites(
        batch -> {
          rollBackGoodRows();
          commitNothing();
          PartialFailureException early = partial();
          try {
            transaction.executeWithoutResult(status -> writeAndThrow(early));
          } finally {
            commitNothing();
          }
        });
  }

  @Test
  void anExceptionThatIsMadeInsideTheLastRollbackAcksNoIdWithoutItsRow() {
    assertSecondCallWrites(
        batch -> {
          rollBackGoodRows();
          commitNothing();
          transaction.executeWithoutResult(status -> writeAndFail());
        });
  }

  @Test
  void anExceptionFromAnEarlierTurnOfALoopAcksNoIdWithoutItsRow() {
    assertSecondCallWrites(
        batch -> {
          rollBackGoodRows();
          commitNothing();
          PartialFailureException kept = null;
          while (true) {
            PartialFailureException earlier = kept;
            if (earlier != null) {
              transaction.executeWithoutResult(status -> writeAndThrow(earlier));
            }
            kept = partial();
          }
        });
  }

  @Test
  void aCommitBeforeTheFirstRollbackAllowsNoAck() {
    assertSecondCallWrites(
        batch -> {
          commitNothing();
          rollBackGoodRows();
          throw partial();
        });
  }

  @Test
  void aReadOnlyCommitAllowsNoAck() {
    TransactionTemplate reading = new TransactionTemplate(manager);
    reading.setReadOnly(true);
    assertSecondCallWrites(
        batch -> {
          rollBackGoodRows();
          reading.executeWithoutResult(status -> rows());
          throw partial();
        });
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        TransactionDefinition.PROPAGATION_REQUIRED,
        TransactionDefinition.PROPAGATION_NESTED,
        TransactionDefinition.PROPAGATION_REQUIRES_NEW
      })
  void aCommitInsideATransactionThatRollsBackAllowsNoAck(int propagation) {
    TransactionTemplate inner = new TransactionTemplate(manager);
    inner.setPropagationBehavior(propagation);
    assertSecondCallWrites(
        batch -> {
          rollBackGoodRows();
          transaction.executeWithoutResult(
              outer -> {
                insertGoodRows();
                inner.executeWithoutResult(status -> jdbc.execute("select 1"));
                outer.setRollbackOnly();
              });
          throw partial();
        });
  }

  @Test
  void aManagerBehindAProxyIsHeard() {
    ProxyFactory proxy = new ProxyFactory();
    proxy.addInterface(PlatformTransactionManager.class);
    proxy.setTarget(manager);
    managerBean = (PlatformTransactionManager) proxy.getProxy();
    assertSecondCallWrites(
        batch -> {
          rollBackGoodRows();
          throw partial();
        });
  }

  @Test
  void aCommitOfAKnownManagerDoesNotCoverAManagerThatIsNoBean() {
    TransactionTemplate own = new TransactionTemplate(new JdbcTransactionManager(database));
    assertNothingIsAcked(
        run(
            new Plain(),
            batch -> {
              commitNothing();
              own.executeWithoutResult(status -> writeAndFail());
            }));
  }

  @Test
  void anExceptionFromATransactionOnAnotherThreadAcksNothing() {
    assertNothingIsAcked(
        run(
            new Plain(),
            batch -> {
              Runnable write = () -> transaction.executeWithoutResult(status -> writeAndFail());
              throw (PartialFailureException)
                  CompletableFuture.runAsync(write, task -> new Thread(task).start())
                      .handle((none, failure) -> failure.getCause())
                      .join();
            }));
  }

  /** The first call loses the good rows, and a call without the bad id commits them. */
  private void assertSecondCallWrites(BatchHandler first) {
    assertOnlyTheBadIdIsLeft(
        run(
            new Plain(),
            batch -> {
              if (batch.ids().contains("bad")) {
                first.handle(batch);
              }
              transaction.executeWithoutResult(status -> insertGoodRows());
            }));
    assertThat(calls).containsExactly(IDS, GOOD);
  }

  private void writeAndThrow(PartialFailureException failure) {
    insertGoodRows();
    throw failure;
  }

  private void rollBackGoodRows() {
    transaction.executeWithoutResult(
        status -> {
          insertGoodRows();
          status.setRollbackOnly();
        });
  }

  private void commitNothing() {
    transaction.executeWithoutResult(status -> rows());
  }
}
