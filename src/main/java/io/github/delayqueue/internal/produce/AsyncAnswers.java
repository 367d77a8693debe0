package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.store.AddResult;
import io.github.delayqueue.internal.store.Events;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the listeners of async adds, and then completes their futures. All of it happens off the
 * sending thread, so that no code of the application can stall a write.
 */
final class AsyncAnswers {
  /** Collects the answers of one write. */
  final class Group {
    private final @Nullable Throwable failure;
    private final Map<Backlog.Account, List<AddFuture>> byAccount = new HashMap<>(4);

    private Group(@Nullable Throwable failure) {
      this.failure = failure;
    }

    /** The {@code result} is an {@link AddResult}, and means nothing after a failure. */
    void add(AddFuture first, byte result) {
      for (AddFuture future = first; future != null; future = future.next) {
        // The adds that were merged into another found the id pending.
        future.result = future.isShared() && result == AddResult.ADDED ? AddResult.MERGED : result;
        byAccount.computeIfAbsent(future.account, account -> new ArrayList<>()).add(future);
      }
    }

    void deliver() {
      byAccount.forEach(
          (account, futures) -> {
            if (!account.countsUntilCallbacksHaveRun()) {
              release(account, futures);
            }
            threads.callListeners(account.depth, () -> answer(account, futures, failure));
          });
    }
  }

  private final Events events;
  private final ThreadPools threads;

  AsyncAnswers(Events events, ThreadPools threads) {
    this.events = events;
    this.threads = threads;
  }

  Group group(@Nullable Throwable failure) {
    return new Group(failure);
  }

  private static void complete(AddFuture future, @Nullable Throwable failure) {
    if (failure == null) {
      future.complete(future.result == AddResult.ADDED);
    } else {
      future.completeExceptionally(failure);
    }
  }

  private void answer(
      Backlog.Account account, List<AddFuture> futures, @Nullable Throwable failure) {
    if (failure != null) {
      events.asyncAddsFailed(failure);
    }
    List<AddFuture> finished = new ArrayList<>(futures.size());
    for (AddFuture future : futures) {
      prepareThreadFor(future);
      if (failure == null) {
        tellListeners(future);
      } else {
        events.error(failure);
      }
      // A callback gets a task of its own, so that a slow one holds up no other future.
      if (future.hasCallbacks()) {
        threads.callBack(account.depth, () -> runCallbacks(future, failure));
      } else {
        complete(future, failure);
        finished.add(future);
      }
    }
    finish(account, finished);
  }

  private void tellListeners(AddFuture future) {
    if (future.isShared()) {
      int all = future.mergedAdds + future.staleAdds;
      events.added(0, future.result == AddResult.STALE ? all : future.staleAdds, all);
    } else {
      events.added(future.result);
    }
  }

  private static void runCallbacks(AddFuture future, @Nullable Throwable failure) {
    try {
      prepareThreadFor(future);
      complete(future, failure);
    } finally {
      finish(future.account, List.of(future));
    }
  }

  private static void finish(Backlog.Account account, List<AddFuture> futures) {
    if (account.countsUntilCallbacksHaveRun()) {
      release(account, futures);
    }
  }

  private static void release(Backlog.Account account, List<AddFuture> futures) {
    long bytes = 0;
    for (AddFuture future : futures) {
      bytes += future.bytes;
    }
    account.release(futures.size(), bytes);
  }

  /** Takes away what a listener has left on the thread for the add before. */
  private static void prepareThreadFor(AddFuture future) {
    Thread thread = Thread.currentThread();
    if (thread.getContextClassLoader() != future.callersLoader) {
      thread.setContextClassLoader(future.callersLoader);
    }
    boolean unused = Thread.interrupted();
  }
}
