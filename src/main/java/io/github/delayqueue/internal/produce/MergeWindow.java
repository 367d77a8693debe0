package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.LoopFailures;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.IdKey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Holds one shard's async adds back, so that those of one id reach Redis as one.
 *
 * <p>An id's window opens with its first add, so the ids leave in the order in which they came. An
 * id is handed to the {@link GroupCommit} under this class's lock. Whoever finds an id absent here
 * therefore knows that its earlier adds are ahead in that queue, which keeps the order per id.
 */
final class MergeWindow {
  /**
   * About what the heap holds for an id with its two futures, beside the id's and the payload's
   * bytes.
   */
  static final int OVERHEAD_BYTES = 320;

  /** The timer hands over so many ids, and waits for those before. The rest go on merging. */
  private static final int IDS_PER_STEP = 2000;

  /** An id may leave this share of the window early, so that the writes are full. */
  private static final int STEPS_PER_WINDOW = 20;

  private final GroupCommit commit;
  private final long windowNanos;
  private final ThreadPools threads;
  private final Lifetime lifetime;
  private final Backlog backlog;

  /** Less than the backlog's limit, so that a full backlog always has adds on their way out. */
  private final long maxWaitingBytes;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition emptied = lock.newCondition();
  private final Map<IdKey, MergedAdd> waiting = new LinkedHashMap<>();
  private long waitingBytes;
  private long adds;
  private boolean timerIsRunning;
  private final LoopFailures timerFailures = new LoopFailures("The timer of a merge window");

  MergeWindow(
      GroupCommit commit,
      long windowMillis,
      long maxBytes,
      ThreadPools threads,
      Lifetime lifetime) {
    this.commit = commit;
    this.windowNanos = TimeUnit.MILLISECONDS.toNanos(windowMillis);
    this.threads = threads;
    this.lifetime = lifetime;
    backlog = new Backlog(Integer.MAX_VALUE, maxBytes, lifetime);
    maxWaitingBytes = maxBytes - maxBytes / 8;
  }

  /** Takes an add that has a payload or increments, and the queue's own delay. */
  CompletableFuture<Boolean> add(Addition add) {
    IdKey id = new IdKey(add.id());
    lock.lock();
    try {
      lifetime.checkOpen();
      MergedAdd merged = waiting.get(id);
      MergedAdd part = merged == null ? null : merged.partFor(add);
      AddFuture shared = part == null ? null : part.mergeInPlace(add, ++adds, backlog);
      if (shared != null) {
        return shared;
      }
    } finally {
      lock.unlock();
    }
    int bytes = add.size() + OVERHEAD_BYTES;
    return addWithNewFuture(id, add, backlog.admit(bytes), bytes);
  }

  /** Sends the id's waiting add, if it has one, ahead of whatever the caller sends next. */
  void send(byte[] id) {
    lock.lock();
    try {
      send(new IdKey(id));
    } finally {
      lock.unlock();
    }
  }

  int size() {
    lock.lock();
    try {
      return waiting.size();
    } finally {
      lock.unlock();
    }
  }

  void sendAll() {
    lock.lock();
    try {
      while (!waiting.isEmpty()) {
        send(waiting.keySet().iterator().next());
      }
    } finally {
      lock.unlock();
    }
  }

  /** For a queue that already refuses new adds. */
  void close() {
    backlog.wakeAll();
    sendAll();
  }

  private AddFuture addWithNewFuture(IdKey id, Addition add, Backlog.Account account, int bytes) {
    lock.lock();
    try {
      lifetime.checkOpen();
      timerIsRunning = timerIsRunning || threads.inBackground(this::sendOnTime);
      if (!timerIsRunning) {
        account.release(1, bytes);
        throw Failures.noThread(lifetime.subject());
      }
      AddFuture future;
      MergedAdd merged = waiting.get(id);
      MergedAdd part = merged == null ? null : merged.partFor(add);
      if (part != null) {
        future = part.merge(add, ++adds, account, bytes);
      } else {
        future = new AddFuture(account, bytes);
        part = new MergedAdd(add, ++adds, future);
        if (merged == null || !merged.addPart(part)) {
          send(id);
          waiting.put(id, part);
        }
      }
      waitingBytes += bytes;
      while (waitingBytes > maxWaitingBytes) {
        send(waiting.keySet().iterator().next());
      }

      return future;
    } finally {
      lock.unlock();
    }
  }

  private void send(IdKey id) {
    MergedAdd merged = waiting.remove(id);
    if (merged != null) {
      handOver(merged);
      if (waiting.isEmpty()) {
        emptied.signal();
      }
    }
  }

  private void handOver(MergedAdd merged) {
    for (MergedAdd part : merged.parts()) {
      waitingBytes -= part.bytes();
      commit.addReport(part.addition(), part.first);
    }
  }

  /**
   * Only an empty window ends the timer, since nothing else would send what waits. It runs no
   * callback meanwhile, because a callback may wait for a report.
   */
  private void sendOnTime() {
    while (true) {
      try {
        sendUntilEmpty();
        return;
      } catch (InterruptedException e) {
        // A close interrupts the timer, and has emptied the window by then.
      } catch (RuntimeException | Error e) {
        timerFailures.survive(e);
      }
    }
  }

  private void sendUntilEmpty() throws InterruptedException {
    GroupCommit.Accepted stepBefore = commit.accepted();
    while (sendNextStep()) {
      GroupCommit.Accepted step = commit.accepted();
      boolean unused = stepBefore.await(Deadline.NONE);
      stepBefore = step;
    }
  }

  /** Waits until the oldest id is due, and sends it with its neighbours. False ends the timer. */
  private boolean sendNextStep() throws InterruptedException {
    long earlyNanos = windowNanos / STEPS_PER_WINDOW;
    lock.lock();
    try {
      while (nanosLeftOfOldest() > earlyNanos / 2 && !waiting.isEmpty()) {
        emptied.awaitNanos(nanosLeftOfOldest() - earlyNanos / 2);
      }
      timerIsRunning = !waiting.isEmpty();
      for (int i = 0; i < IDS_PER_STEP && nanosLeftOfOldest() <= earlyNanos; i++) {
        send(waiting.keySet().iterator().next());
      }
      return timerIsRunning;
    } finally {
      lock.unlock();
    }
  }

  private long nanosLeftOfOldest() {
    return waiting.isEmpty()
        ? Long.MAX_VALUE
        : windowNanos - (System.nanoTime() - waiting.values().iterator().next().openedNanos);
  }
}
