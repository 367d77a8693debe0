package io.github.delayqueue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lets one shard's concurrent adds share a script.
 *
 * <p>One script is on the wire at a time, which keeps the order. A lone add goes straight out on
 * its caller's thread. Adds that arrive meanwhile join a bounded FIFO, and a library thread sends
 * them in groups until it is empty. Nothing waits for company: a group is whatever arrived during
 * the round trip before it. No caller's thread sends another's add, so an interrupt harms only its
 * own, and the sender runs no caller's code, so none can stall it.
 */
final class GroupCommit {
  static final int MAX_BUFFERED = 10_000;
  private static final long MAX_BUFFERED_BYTES = 32 << 20;

  /** The id and payload bytes in one write, unless a single item is larger. */
  static final int MAX_WRITE_BYTES = 1 << 20;

  private record Add(Item item, boolean async, CompletableFuture<Boolean> result) {}

  private final Shards shards;
  private final ZSetStore store;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final Queue<Add> fifo = new ArrayDeque<>();
  private long bufferedBytes;

  /**
   * Whether a lone caller or the sender owns the wire. It is never false while the FIFO has adds.
   */
  private boolean busy;

  /** How many adds have joined the FIFO, and how many of those have their answer. */
  private long joined;

  private long answered;

  GroupCommit(Shards shards, ZSetStore store) {
    this.shards = shards;
    this.store = store;
  }

  boolean add(Item item) {
    try {
      Add shared = join(item, false);
      boolean added = shared == null ? sendAlone(item) : awaitResult(shared);
      shards.events.added(added ? 1 : 0, 1);
      return added;
    } catch (DelayQueueException e) {
      shards.events.error(e);
      throw e;
    }
  }

  CompletableFuture<Boolean> addAsync(Item item) {
    try {
      return Objects.requireNonNull(join(item, true)).result;
    } catch (DelayQueueException interrupted) {
      shards.events.error(interrupted);
      return CompletableFuture.failedFuture(interrupted);
    }
  }

  /** Returns null if the caller has the wire to itself. */
  private @Nullable Add join(Item item, boolean async) {
    Add add;
    boolean startSender;
    lock.lock();
    try {
      while ((fifo.size() >= MAX_BUFFERED || bufferedBytes >= MAX_BUFFERED_BYTES)
          && !shards.isClosed()) {
        progress.await();
      }
      shards.checkOpen();
      startSender = !busy;
      busy = true;
      if (startSender && !async) {
        return null;
      }
      add = new Add(item, async, new CompletableFuture<>());
      fifo.add(add);
      bufferedBytes += item.size();
      joined++;
    } catch (InterruptedException e) {
      throw RedisErrors.interrupted(shards.runner.subject, e);
    } finally {
      lock.unlock();
    }
    if (startSender) {
      shards.threads.inBackground(this::sendUntilEmpty);
    }
    return add;
  }

  private boolean sendAlone(Item item) {
    try {
      return store.add(List.of(item), true, ScriptRunner.BRIEFLY)[0] == '1';
    } finally {
      if (!freeWireIfIdle()) {
        shards.threads.inBackground(this::sendUntilEmpty);
      }
    }
  }

  private boolean awaitResult(Add add) {
    try {
      return add.result.get();
    } catch (ExecutionException e) {
      throw RedisErrors.onThisThread(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      throw RedisErrors.interrupted(shards.runner.subject, e);
    }
  }

  private boolean freeWireIfIdle() {
    lock.lock();
    try {
      busy = !fifo.isEmpty();
      if (!busy) {
        progress.signalAll();
      }
      return !busy;
    } finally {
      lock.unlock();
    }
  }

  private void sendUntilEmpty() {
    while (!freeWireIfIdle()) {
      List<Add> group = take(shards.settings.writeBatchSize, MAX_WRITE_BYTES);
      try {
        if (!group.isEmpty()) {
          List<Item> items = new ArrayList<>(group.size());
          group.forEach(add -> items.add(add.item));
          answer(group, store.add(items, true, ScriptRunner.BRIEFLY), null);
        }
      } catch (Throwable failure) {
        answer(group, new byte[0], failure);
        // Close does not wait for every group to find out in turn that Redis is down.
        if (shards.isClosed()) {
          failBuffered(failure);
        }
      }
    }
  }

  private List<Add> take(int maxCount, long maxBytes) {
    List<Add> group = new ArrayList<>();
    long bytes = 0;
    lock.lock();
    try {
      while (!fifo.isEmpty()
          && group.size() < maxCount
          && (group.isEmpty() || bytes + fifo.element().item.size() <= maxBytes)) {
        bytes += fifo.element().item.size();
        group.add(fifo.remove());
      }
      bufferedBytes -= bytes;
      progress.signalAll();
      return group;
    } finally {
      lock.unlock();
    }
  }

  private void failBuffered(Throwable failure) {
    answer(take(Integer.MAX_VALUE, Long.MAX_VALUE), new byte[0], failure);
  }

  private void answer(List<Add> group, byte[] results, @Nullable Throwable failure) {
    boolean anyAsync = false;
    for (int i = 0; i < group.size(); i++) {
      if (group.get(i).async) {
        anyAsync = true;
      } else {
        complete(group.get(i), failure == null && results[i] == '1', failure);
      }
    }
    if (anyAsync) {
      shards.threads.callBack(() -> answerAsync(group, results, failure));
    }
    lock.lock();
    try {
      answered += group.size();
      progress.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void answerAsync(List<Add> group, byte[] results, @Nullable Throwable failure) {
    if (failure != null) {
      shards.events.asyncAddsFailed(failure);
    }
    for (int i = 0; i < group.size(); i++) {
      Add add = group.get(i);
      if (add.async) {
        boolean added = failure == null && results[i] == '1';
        if (failure == null) {
          shards.events.added(added ? 1 : 0, 1);
        } else {
          shards.events.error(failure);
        }
        // A callback gets a task of its own, so that a slow one holds up no other future.
        if (add.result.getNumberOfDependents() > 0) {
          shards.threads.callBack(() -> complete(add, added, failure));
        } else {
          complete(add, added, failure);
        }
      }
    }
  }

  private static void complete(Add add, boolean added, @Nullable Throwable failure) {
    if (failure == null) {
      add.result.complete(added);
    } else {
      add.result.completeExceptionally(failure);
    }
  }

  /**
   * Waits until the adds accepted so far are answered, so that what the caller does next is later.
   */
  void awaitAccepted() {
    lock.lock();
    try {
      for (long target = joined; answered < target; ) {
        progress.await();
      }
    } catch (InterruptedException e) {
      throw RedisErrors.interrupted(shards.runner.subject, e);
    } finally {
      lock.unlock();
    }
  }

  /** Once the queue refuses new adds, waits for the accepted ones, and fails those left unsent. */
  void close(Deadline deadline) {
    lock.lock();
    try {
      progress.signalAll();
      while (busy && !deadline.passed()) {
        progress.awaitNanos(deadline.remainingNanos());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      lock.unlock();
    }
    failBuffered(
        new DelayQueueException(
            shards.runner.subject + ": closed before the add could be sent", null, false));
  }
}
