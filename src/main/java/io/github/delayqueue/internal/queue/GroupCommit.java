package io.github.delayqueue.internal.queue;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.base.Uninterruptibly;
import io.github.delayqueue.internal.store.AddResults;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Turn;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets one shard's concurrent adds share a script.
 *
 * <p>A blocking add goes out alone, on its caller's thread, if the {@link WireLimit} has room and
 * no async add is ahead of it. Every other add joins a FIFO, which library threads send in groups
 * through a {@link WriteChain}. No add waits for others to arrive: a group is whatever arrived
 * during the round trip before it, and a full group does not wait for that round trip. No caller's
 * thread sends another's add, so an interrupt harms only its own, and the senders run no caller's
 * code, so none can stall them.
 *
 * <p>When a write finds Redis down, the calls that have waited behind it for at least half of its
 * tries fail with it. So in an outage a call takes about as long behind a backlog as with none.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes a field.
final class GroupCommit {
  /** An async add has a {@code future}, and a blocking one the {@code result} that it waits for. */
  private record Add(
      Addition addition,
      long joinedNanos,
      @Nullable AddFuture future,
      @Nullable CompletableFuture<Byte> result) {}

  /** A write's failure, which the calls share that began to wait by {@code sharedUntilNanos}. */
  private record Outage(Throwable failure, long sharedUntilNanos) {
    boolean covers(long sinceNanos) {
      return sinceNanos - sharedUntilNanos <= 0;
    }
  }

  /** The adds that had been accepted at some moment. */
  final class Accepted {
    private final long sinceNanos = System.nanoTime();
    private final long answeredBefore = answered;
    private final long count = joined;

    /** Returns false if some have no answer at the deadline. */
    boolean await(Deadline deadline) throws InterruptedException {
      lock.lock();
      try {
        while (answered < count && !deadline.passed()) {
          progress.awaitNanos(deadline.remainingNanos());
        }
        return answered >= count;
      } finally {
        lock.unlock();
      }
    }

    /** Whether some are waiting, and none has been answered since. */
    boolean isStalled() {
      return answered < count && answered == answeredBefore;
    }

    /** Throws if the wait for them has shown that Redis is down. */
    void checkNoOutage() {
      Outage last = outage;
      if (last != null && last.covers(sinceNanos)) {
        throw Failures.onThisThread(last.failure);
      }
    }
  }

  private final class Group implements WriteChain.Write {
    private final long startNanos = System.nanoTime();
    private final List<Add> adds;
    private final boolean isFull;

    Group(List<Add> adds, boolean isFull) {
      this.adds = adds;
      this.isFull = isFull;
    }

    @Override
    public List<Addition> additions() {
      List<Addition> additions = new ArrayList<>(adds.size());
      adds.forEach(add -> additions.add(add.addition));
      return additions;
    }

    @Override
    public AddResults wanted() {
      return AddResults.EACH;
    }

    @Override
    public boolean mayBeFollowed() {
      return isFull;
    }

    @Override
    public @Nullable Throwable sharedFailure() {
      Outage last = outage;
      return last != null && last.covers(adds.get(adds.size() - 1).joinedNanos)
          ? last.failure
          : null;
    }

    @Override
    public void ended(byte[] results, @Nullable Throwable failure) {
      long endNanos = System.nanoTime();
      answer(adds, results, failure);
      lock.lock();
      try {
        openGroups--;
        answered += adds.size();
        writeEnded(startNanos, endNanos, failure);
      } finally {
        lock.unlock();
      }
    }
  }

  private final ZSetStore store;
  private final Chunks writes;
  private final AsyncAnswers asyncAnswers;
  private final Lifetime lifetime;
  private final Backlog backlog;
  private final WriteChain chain;
  private final Yielding yielding = new Yielding();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final WireLimit wireLimit = new WireLimit();

  /** It has adds only while a write is on the wire, whose end sends them. */
  private final Queue<Add> fifo = new ArrayDeque<>();

  private long fifoBytes;
  private int openGroups;
  private int loneAdds;

  /** How many adds have joined the FIFO, and how many of those, from the first, have an answer. */
  private volatile long joined;

  private volatile long answered;

  /** The place of the last add whose caller has gone on without its answer. */
  private long lastUnawaited;

  private volatile @Nullable Outage outage;
  private volatile @Nullable Deadline restartedByWrites;

  GroupCommit(
      ZSetStore store,
      Chunks writes,
      AsyncAnswers asyncAnswers,
      ThreadPools threads,
      Lifetime lifetime) {
    this.store = store;
    this.writes = writes;
    this.asyncAnswers = asyncAnswers;
    this.lifetime = lifetime;
    backlog = new Backlog(Backlog.MAX_ADDS, Backlog.MAX_BYTES, lifetime);
    chain = new WriteChain(store, threads);
  }

  /** Returns the script's character for the add. */
  byte add(Addition addition) {
    long startNanos = System.nanoTime();
    CompletableFuture<Byte> result = null;
    lock.lock();
    try {
      lifetime.checkOpen();
      if (answered >= lastUnawaited && wireHasRoom()) {
        loneAdds++;
        wireLimit.started(startNanos);
      } else {
        result = new CompletableFuture<>();
        join(new Add(addition, startNanos, null, result));
      }
    } finally {
      lock.unlock();
    }
    return result == null ? sendAlone(addition, startNanos) : awaitResult(result);
  }

  CompletableFuture<Boolean> addAsync(Addition addition) {
    AddFuture future = new AddFuture(backlog.admit(addition.size()), addition.size());
    lock.lock();
    try {
      lifetime.checkOpen();
      joinAsync(addition, future);
      return future;
    } finally {
      lock.unlock();
    }
  }

  /** Takes an async add that was accepted earlier, and so needs neither room nor an open queue. */
  void enqueue(Addition addition, AddFuture future) {
    lock.lock();
    try {
      joinAsync(addition, future);
    } finally {
      lock.unlock();
    }
  }

  Accepted accepted() {
    return new Accepted();
  }

  /** From now on, each write that succeeds restarts the deadline. */
  void restartOnEachWrite(Deadline deadline) {
    restartedByWrites = deadline;
  }

  /** Once the queue refuses new adds, waits for the accepted ones, and fails those left unsent. */
  void close(Deadline deadline) {
    backlog.wakeAll();
    lock.lock();
    try {
      Uninterruptibly.await(
          () -> {
            while (openGroups + loneAdds > 0 && !deadline.passed()) {
              progress.awaitNanos(deadline.remainingNanos());
            }
          });
      failWhile(
          add -> true, Failures.lasting(lifetime.subject(), "closed before the add could be sent"));
    } finally {
      lock.unlock();
    }
  }

  private boolean wireHasRoom() {
    return loneAdds + Math.min(openGroups, 1) < wireLimit.get();
  }

  private void joinAsync(Addition addition, AddFuture future) {
    join(new Add(addition, System.nanoTime(), future, null));
    lastUnawaited = joined;
  }

  private void join(Add add) {
    fifo.add(add);
    fifoBytes += add.addition.size();
    joined++;
    sendGroups();
  }

  private void sendGroups() {
    while (!fifo.isEmpty()) {
      boolean isFull = fifo.size() >= writes.maxCount() || fifoBytes >= writes.maxBytes();
      boolean mayGo = openGroups == 0 ? wireHasRoom() : isFull && openGroups < WriteChain.LENGTH;
      if (!mayGo || failsUnsent(fifo.element())) {
        return;
      }
      int size = writes.firstSize(fifo, add -> add.addition.size());
      List<Add> adds = new ArrayList<>(size);
      while (adds.size() < size) {
        adds.add(takeFirst());
      }
      openGroups++;
      Group group = new Group(adds, isFull);
      wireLimit.started(group.startNanos);
      chain.append(group);
    }
  }

  private Add takeFirst() {
    fifoBytes -= fifo.element().addition.size();
    return fifo.remove();
  }

  private byte sendAlone(Addition addition, long startNanos) {
    Throwable failure = null;
    try {
      return store.add(List.of(addition), AddResults.EACH, Turn.ALONE)[0];
    } catch (DelayQueueException e) {
      failure = e;
      throw e;
    } finally {
      long endNanos = System.nanoTime();
      lock.lock();
      try {
        loneAdds--;
        writeEnded(startNanos, endNanos, failure);
      } finally {
        lock.unlock();
      }
    }
  }

  private byte awaitResult(CompletableFuture<Byte> result) {
    yielding.briefly(result);
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw Failures.onThisThread(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      lock.lock();
      try {
        lastUnawaited = joined;
      } finally {
        lock.unlock();
      }
      throw Failures.interrupted(lifetime.subject(), e);
    }
  }

  private void writeEnded(long startNanos, long endNanos, @Nullable Throwable failure) {
    if (failure != null) {
      wireLimit.failed(endNanos);
      long nanos = endNanos - startNanos;
      if (failure instanceof DelayQueueException ours && ours.isTransient()) {
        // Close does not wait for every group to find out in turn that Redis is down.
        outage = new Outage(failure, startNanos + (lifetime.isClosed() ? nanos : nanos / 2));
      }
    } else {
      // Only blocking adds gain by more room.
      wireLimit.succeeded(startNanos, endNanos, answered >= lastUnawaited ? fifo.size() : 0);
      Deadline deadline = restartedByWrites;
      if (deadline != null) {
        deadline.restart();
      }
    }
    Outage last = outage;
    // Answers keep their order, so the FIFO's adds fail only after the groups before them.
    if (last != null && openGroups == 0) {
      failWhile(this::failsUnsent, last.failure);
    }
    sendGroups();
    progress.signalAll();
  }

  private boolean failsUnsent(Add add) {
    Outage last = outage;
    return last != null && last.covers(add.joinedNanos);
  }

  private void failWhile(Predicate<Add> fails, Throwable failure) {
    List<Add> adds = new ArrayList<>();
    while (!fifo.isEmpty() && fails.test(fifo.element())) {
      adds.add(takeFirst());
    }
    answer(adds, new byte[0], failure);
    answered += adds.size();
    progress.signalAll();
  }

  private void answer(List<Add> adds, byte[] results, @Nullable Throwable failure) {
    AsyncAnswers.Group answers = asyncAnswers.group(failure);
    for (int i = 0; i < adds.size(); i++) {
      Add add = adds.get(i);
      if (add.future != null) {
        answers.add(add.future, failure == null ? results[i] : 0);
      } else if (failure == null) {
        Objects.requireNonNull(add.result).complete(results[i]);
      } else {
        Objects.requireNonNull(add.result).completeExceptionally(failure);
      }
    }
    answers.deliver();
  }
}
