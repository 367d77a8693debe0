package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.ThreadPools;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async add, and all that is kept of the add once it is sent. It tells callbacks
 * from threads that only wait for it, so that such a thread gets its answer even while slow
 * callbacks hold every callback thread.
 */
final class AddFuture extends CompletableFuture<Boolean> {
  private static final AtomicIntegerFieldUpdater<AddFuture> WAITERS =
      AtomicIntegerFieldUpdater.newUpdater(AddFuture.class, "waiters");

  /** Listeners and callbacks run with the context class loader of the thread that made the add. */
  final @Nullable ClassLoader callersLoader = Thread.currentThread().getContextClassLoader();

  /** Where the add counts until it is finished, and with how many bytes. */
  final Backlog.Account account;

  final int bytes;

  /** The future of later adds that were merged into this one's. */
  @Nullable AddFuture next;

  /** For the future of merged adds: how many gave their payload, and how many were too old to. */
  int mergedAdds;

  int staleAdds;

  /** The add's {@code AddResult}, once Redis has answered. */
  byte result;

  private boolean isShared;
  private volatile int waiters;

  AddFuture(Backlog.Account account, int bytes) {
    this.account = account;
    this.bytes = bytes;
  }

  AddFuture appendShared(Backlog.Account nextAccount, int nextBytes) {
    AddFuture shared = new AddFuture(nextAccount, nextBytes);
    shared.isShared = true;
    next = shared;
    return shared;
  }

  boolean isShared() {
    return isShared;
  }

  /** Whether it would serve an add of the current thread as well as a future of its own. */
  boolean canBeShared() {
    return isShared
        && !isDone()
        && !hasCallbacks()
        && mergedAdds + staleAdds < Integer.MAX_VALUE
        && account.depth == ThreadPools.depth()
        && callersLoader == Thread.currentThread().getContextClassLoader();
  }

  /** One caller must not cancel the future of others. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return !isShared && super.cancel(mayInterruptIfRunning);
  }

  /** The JDK counts a waiting thread as a dependent too. */
  boolean hasCallbacks() {
    return getNumberOfDependents() > waiters;
  }

  @Override
  public Boolean get() throws InterruptedException, ExecutionException {
    WAITERS.incrementAndGet(this);
    try {
      return super.get();
    } finally {
      WAITERS.decrementAndGet(this);
    }
  }

  @Override
  public Boolean get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    WAITERS.incrementAndGet(this);
    try {
      return super.get(timeout, unit);
    } finally {
      WAITERS.decrementAndGet(this);
    }
  }

  @Override
  public Boolean join() {
    WAITERS.incrementAndGet(this);
    try {
      return super.join();
    } finally {
      WAITERS.decrementAndGet(this);
    }
  }
}
