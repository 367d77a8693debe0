package io.github.delayqueue.spring;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionManager;

/** Passes the events of the transaction managers to the history of the current handler. */
final class TransactionWatch implements TransactionExecutionListener {
  /** Contexts that share a manager add it only once. */
  private static final TransactionWatch INSTANCE = new TransactionWatch();

  private TransactionWatch() {}

  static void listenIn(ListableBeanFactory beans) {
    beans.getBeanProvider(TransactionManager.class).forEach(TransactionWatch::listenTo);
  }

  private static void listenTo(Object manager) {
    Object target = AopProxyUtils.getSingletonTarget(manager);
    if (target != null) {
      listenTo(target);
    } else if (manager instanceof ConfigurableTransactionManager observable) {
      List<TransactionExecutionListener> listeners =
          new ArrayList<>(observable.getTransactionExecutionListeners());
      listeners.remove(INSTANCE);
      // First, because a listener that throws hides the event from those after it.
      listeners.add(0, INSTANCE);
      observable.setTransactionExecutionListeners(listeners);
    }
  }

  @Override
  public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
    if (failure == null) {
      TransactionHistory.current().ifPresent(history -> history.begun(transaction));
    }
  }

  @Override
  public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
    if (failure == null) {
      TransactionHistory.current().ifPresent(history -> history.committed(transaction));
    } else {
      afterRollback(transaction, failure);
    }
  }

  @Override
  public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
    TransactionHistory.current().ifPresent(history -> history.rolledBack(transaction));
  }
}
