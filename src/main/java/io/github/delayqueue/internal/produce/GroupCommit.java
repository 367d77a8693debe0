package io.github.delayqueue.internal.produce;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.base.Uninterruptibly;
import io.github.delayqueue.internal.store.AddResult;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.ResultDetail;
import io.github.delayqueue.internal.store.Turn;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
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
 * <p>{@link Outage} says which adds fail when a write finds Redis down.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes a field.
final class GroupCommit {
  /**
   * An async add has a {@code future}, and a blocking one the {@code result} that it waits for.
   *
   * @param place how many adds have joined before it
   * @param isReport whether it comes from a merge window
   */
  private record Add(
      Addition addition,
      long place,
      long joinedNanos,
      boolean isReport,
      @Nullable AddFuture future,
      @Nullable CompletableFuture<Byte> result) {}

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

    /** Also ends when the wait has shown that Redis is down. */
    void awaitUnlessDown() throws InterruptedException {
      lock.lock();
      try {
        while (answered < count && failureFor(sinceNanos, false) == null) {
          progress.await();
        }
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
      Throwable failure = failureFor(sinceNanos, false);
      if (failure != null) {
        throw Failures.onThisThread(failure);
      }
    }
  }

  private final class Group implements WriteChain.Write {
    private final long startNanos = System.nanoTime();
    private final List<Add> adds;
    private final boolean isFull;

    /** Whether the adds that are not reports have their answer, or are being given it. */
    private boolean onlyReportsWait;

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
    public ResultDetail wanted() {
      return ResultDetail.EACH;
    }

    @Override
    public boolean mayBeFollowed() {
      return isFull;
    }

    @Override
    public @Nullable Throwable sharedFailure() {
      return outage == null ? null : failureFor(lastJoinedNanos(), hasReports());
    }

    @Override
    public boolean outlasts(DelayQueueException failure, long sinceNanos) {
      if (!hasReports() || System.nanoTime() - startNanos >= Outage.REPORT_PATIENCE_NANOS) {
        return false;
      }
      boolean goesOn;
      lock.lock();
      try {
        goesOn = !shareOutage(failure, sinceNanos).endsReports();
        openGroups.forEach(Group::failAllButReports);
      } finally {
        lock.unlock();
      }
      if (goesOn) {
        events.retrying(failure);
      }
      return goesOn;
    }

    /**
     * The write stays as it is, since Redis may have applied it. Only their callers stop waiting.
     */
    private void failAllButReports() {
      Throwable failure = failureFor(lastJoinedNanos(), false);
      if (failure != null && !onlyReportsWait) {
        onlyReportsWait = true;
        answer(adds, add -> !add.isReport, new byte[0], failure);
      }
    }

    @Override
    public void ended(byte[] results, @Nullable Throwable failure) {
      long endNanos = System.nanoTime();
      boolean answersAll;
      lock.lock();
      try {
        answersAll = !onlyReportsWait;
        onlyReportsWait = true;
      } finally {
        lock.unlock();
      }
      answer(adds, add -> answersAll || add.isReport, results, failure);
      lock.lock();
      try {
        openGroups.remove();
        writeEnded(startNanos, endNanos, failure);
      } finally {
        lock.unlock();
      }
    }

    private boolean hasReports() {
      return adds.stream().anyMatch(Add::isReport);
    }

    private long lastJoinedNanos() {
      return adds.get(adds.size() - 1).joinedNanos;
    }
  }

  private final ZSetStore store;
  private final Events events;
  private final Chunks writes;
  private final AsyncAnswers asyncAnswers;
  private final Lifetime lifetime;
  private final Backlog backlog;
  private final WriteChain chain;
  private final Yielding yielding = new Yielding();
  private final SyncPoints syncPoints = new SyncPoints();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final WireLimit wireLimit = new WireLimit();

  /** It has adds only while a write is on the wire, whose end sends them. */
  private final Queue<Add> fifo = new ArrayDeque<>();

  private long fifoBytes;
  private int fifoReports;
  private final Queue<Group> openGroups = new ArrayDeque<>();
  private int loneAdds;

  /** How many adds have joined the FIFO, and how many of those, from the first, have an answer. */
  private volatile long joined;

  private volatile long answered;

  /** The place of the last add whose caller has gone on without its answer. */
  private long lastUnawaited;

  private volatile @Nullable Outage outage;
  private boolean lastWriteFailed;
  private volatile @Nullable Deadline restartedByWrites;

  GroupCommit(
      ZSetStore store, Chunks writes, Events events, ThreadPools threads, Lifetime lifetime) {
    this.store = store;
    this.writes = writes;
    this.events = events;
    asyncAnswers = new AsyncAnswers(events, threads);
    this.lifetime = lifetime;
    backlog = new Backlog(Backlog.MAX_ADDS, Backlog.MAX_BYTES, lifetime);
    chain = new WriteChain(store, threads);
  }

  /** Returns the add's {@code AddResult}. */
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
        join(new Add(addition, joined, startNanos, false, null, result));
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
      joinAsync(addition, future, false);
      return future;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Takes a merge window's add, which was accepted earlier and so needs neither room nor an open
   * queue.
   */
  void addReport(Addition addition, AddFuture future) {
    lock.lock();
    try {
      joinAsync(addition, future, true);
    } finally {
      lock.unlock();
    }
  }

  Accepted accepted() {
    return new Accepted();
  }

  /** Completes when the adds since the last such call have their answers. */
  CompletableFuture<Void> syncPoint() {
    lock.lock();
    try {
      CompletableFuture<Void> result = syncPoints.cutAt(joined);
      syncPoints.answeredBefore(answered);
      return result;
    } finally {
      lock.unlock();
    }
  }

  /** Fails the next sync for an async add that never came here. */
  void failedToJoin(Throwable failure) {
    syncPoints.failed(Long.MAX_VALUE, failure);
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
            while (openGroups.size() + loneAdds > 0 && !deadline.passed()) {
              progress.awaitNanos(deadline.remainingNanos());
            }
          });
      failUnsent(
          add -> true, Failures.lasting(lifetime.subject(), "closed before the add could be sent"));
    } finally {
      lock.unlock();
    }
  }

  private boolean wireHasRoom() {
    return loneAdds + Math.min(openGroups.size(), 1) < wireLimit.get();
  }

  private void joinAsync(Addition addition, AddFuture future, boolean isReport) {
    join(new Add(addition, joined, System.nanoTime(), isReport, future, null));
    lastUnawaited = joined;
  }

  private void join(Add add) {
    fifo.add(add);
    count(add, 1);
    joined++;
    sendGroups();
  }

  private void count(Add add, int change) {
    fifoBytes += (long) change * add.addition.size();
    fifoReports += add.isReport ? change : 0;
  }

  private void sendGroups() {
    while (!fifo.isEmpty()) {
      boolean isFull = fifo.size() >= writes.maxCount() || fifoBytes >= writes.maxBytes();
      if (!(openGroups.isEmpty()
          ? wireHasRoom()
          : isFull && openGroups.size() < WriteChain.LENGTH)) {
        return;
      }
      int size = writes.firstSize(fifo, add -> add.addition.size());
      List<Add> adds = new ArrayList<>(size);
      for (Iterator<Add> next = fifo.iterator(); adds.size() < size; ) {
        adds.add(next.next());
      }
      Group group = new Group(adds, isFull);
      if (!chain.append(group)) {
        // The thread of an open group goes on with these adds. Without one, nobody would.
        if (openGroups.isEmpty()) {
          failUnsent(add -> true, Failures.noThread(lifetime.subject()));
        }
        return;
      }
      adds.forEach(add -> count(fifo.remove(), -1));
      openGroups.add(group);
      wireLimit.started(group.startNanos);
    }
  }

  private byte sendAlone(Addition addition, long startNanos) {
    Throwable failure = null;
    try {
      return store.add(List.of(addition), ResultDetail.EACH, Turn.ALONE)[0];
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
    updateAnswered();
    if (failure != null) {
      wireLimit.failed(endNanos);
      if (failure instanceof DelayQueueException ours && ours.isTransient()) {
        shareOutage(failure, startNanos);
      }
    } else {
      lastWriteFailed = false;
      // Only blocking adds gain by more room.
      wireLimit.succeeded(startNanos, endNanos, answered >= lastUnawaited ? fifo.size() : 0);
      Deadline deadline = restartedByWrites;
      if (deadline != null) {
        deadline.restart();
      }
    }
    sendGroups();
  }

  /** Fails the unsent adds that share the failure of tries which began at {@code sinceNanos}. */
  private Outage shareOutage(Throwable failure, long sinceNanos) {
    Outage now =
        Outage.after(lastWriteFailed ? outage : null, failure, sinceNanos, lifetime.isClosed());
    outage = now;
    lastWriteFailed = true;
    // A merge window can leave a million reports here, which are not worth a search.
    if (now.endsReports() || fifo.size() > fifoReports) {
      failUnsent(add -> now.covers(add.joinedNanos, add.isReport), failure);
    }
    progress.signalAll();
    return now;
  }

  private @Nullable Throwable failureFor(long waitingSinceNanos, boolean isReport) {
    Outage last = outage;
    return last != null && last.covers(waitingSinceNanos, isReport) ? last.failure() : null;
  }

  private void failUnsent(Predicate<Add> fails, Throwable failure) {
    List<Add> adds = fifo.stream().filter(fails).toList();
    fifo.removeIf(fails);
    adds.forEach(add -> count(add, -1));
    answer(adds, add -> true, new byte[0], failure);
    updateAnswered();
  }

  private void updateAnswered() {
    Add oldest = openGroups.isEmpty() ? fifo.peek() : openGroups.element().adds.get(0);
    answered = oldest == null ? joined : oldest.place;
    syncPoints.answeredBefore(answered);
    progress.signalAll();
  }

  private void answer(
      List<Add> adds, Predicate<Add> waits, byte[] results, @Nullable Throwable failure) {
    AsyncAnswers.Group answers = asyncAnswers.group(failure);
    for (int i = 0; i < adds.size(); i++) {
      Add add = adds.get(i);
      if (!waits.test(add)) {
        continue;
      }
      if (add.future != null && failure == null && AddResult.isRefusal(results[i])) {
        Throwable refusal =
            Failures.lasting(lifetime.subject(), AddResult.refusalOf(add.addition, results[i]));
        syncPoints.failed(add.place, refusal);
        AsyncAnswers.Group refused = asyncAnswers.group(refusal);
        refused.add(add.future, results[i]);
        refused.deliver();
      } else if (add.future != null && failure != null) {
        syncPoints.failed(add.place, failure);
        answers.add(add.future, (byte) 0);
      } else if (add.future != null) {
        answers.add(add.future, results[i]);
      } else if (failure == null) {
        Objects.requireNonNull(add.result).complete(results[i]);
      } else {
        Objects.requireNonNull(add.result).completeExceptionally(failure);
      }
    }
    answers.deliver();
  }
}
