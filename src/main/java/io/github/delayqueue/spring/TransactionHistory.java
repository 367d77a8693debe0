package io.github.delayqueue.spring;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.PartialFailureException;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * How the transactions of one call of a handler ended, and whether a {@link
 * PartialFailureException} from that call may ack the ids that it does not name.
 *
 * <p>A transaction manager tells of each commit and rollback, but not of its cause or its rows. A
 * rollback alone proves nothing: a handler may write row by row, lose one row, and rightly name
 * that one. Such a handler commits after its first rollback, and makes the exception after its last
 * one. After a rollback, no other order acks anything.
 */
final class TransactionHistory {
  /** Set only while a handler runs. */
  private static final ThreadLocal<TransactionHistory> CURRENT = new ThreadLocal<>();

  private final Set<TransactionExecution> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<CallPath> commits = new HashSet<>();
  private boolean hasRollback;
  private long rollbackNanos;
  private boolean committedAfterRollback;

  static Optional<TransactionHistory> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  void record(BatchHandler handler, Batch batch) throws Exception {
    CURRENT.set(this);
    try {
      handler.handle(batch);
    } finally {
      CURRENT.remove();
    }
  }

  void begun(TransactionExecution transaction) {
    open.add(transaction);
  }

  void committed(TransactionExecution transaction) {
    open.remove(transaction);
    commits.add(pathOf(new Throwable()));
    // A savepoint or an inner transaction says nothing about the rows of the one around it.
    committedAfterRollback |= hasRollback() && open.isEmpty() && !transaction.isReadOnly();
  }

  void rolledBack(TransactionExecution transaction) {
    open.remove(transaction);
    hasRollback = true;
    rollbackNanos = System.nanoTime();
  }

  boolean hasRollback() {
    return hasRollback;
  }

  boolean allowsAck(PartialFailureException partial) {
    CallPath made = pathOf(partial);
    if (!open.isEmpty() || isInUnknownTransaction(made)) {
      return false;
    }
    return !hasRollback || (committedAfterRollback && partial.madeAtNanos() - rollbackNanos > 0);
  }

  /**
   * A manager that is not a bean tells of nothing. Only a template is likely to have one, whereas
   * an annotation may well ask for no transaction at all.
   */
  private boolean isInUnknownTransaction(CallPath made) {
    return made.passes(TransactionTemplate.class)
        ? commits.stream().map(made::after).noneMatch(TransactionHistory::startsInTransaction)
        : commits.isEmpty() && made.passes(TransactionAspectSupport.class);
  }

  private static boolean startsInTransaction(CallPath path) {
    return path.startsIn(TransactionTemplate.class)
        || path.startsIn(TransactionAspectSupport.class);
  }

  private static CallPath pathOf(Throwable thrown) {
    return CallPath.of(thrown, TransactionHistory.class, "record");
  }
}
