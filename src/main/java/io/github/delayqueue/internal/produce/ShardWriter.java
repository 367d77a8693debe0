package io.github.delayqueue.internal.produce;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.store.AddResult;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.ResultDetail;
import io.github.delayqueue.internal.store.Turn;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the way for each add of one shard, and tells the listeners of those that block. */
final class ShardWriter {
  /** A queue's merge windows together may fill one part in so many of the heap. */
  private static final int HEAP_PARTS = 4;

  private final String subject;
  private final ZSetStore store;
  private final Events events;
  private final ThreadPools threads;
  private final GroupCommit commit;
  private final @Nullable MergeWindow window;

  /** Bulk adds reuse chains, since each has a key in Redis and has learned its pace. */
  private final Deque<WriteChain> idleChains = new ConcurrentLinkedDeque<>();

  ShardWriter(
      ZSetStore store,
      Chunks writes,
      Settings settings,
      Events events,
      ThreadPools threads,
      Lifetime lifetime) {
    subject = lifetime.subject();
    this.store = store;
    this.events = events;
    this.threads = threads;
    commit = new GroupCommit(store, writes, events, threads, lifetime);
    long windowBytes = Runtime.getRuntime().maxMemory() / HEAP_PARTS / settings.shards;
    window =
        settings.mergeWindowMillis == 0
            ? null
            : new MergeWindow(commit, settings.mergeWindowMillis, windowBytes, threads, lifetime);
  }

  boolean add(Addition add) {
    sendWaiting(add.id());
    try {
      byte result = commit.add(add);
      if (AddResult.isRefusal(result)) {
        throw Failures.lasting(subject, AddResult.refusalOf(add, result));
      }
      events.added(result);
      return result == AddResult.ADDED;
    } catch (DelayQueueException e) {
      events.error(e);
      throw e;
    } finally {
      threads.runUnserved();
    }
  }

  CompletableFuture<Boolean> addAsync(Addition add, boolean mayMerge) {
    try {
      if (window != null && mayMerge) {
        return window.add(add);
      }
      sendWaiting(add.id());
      return commit.addAsync(add);
    } catch (DelayQueueException notAccepted) {
      commit.failedToJoin(notAccepted);
      events.error(notAccepted);
      return CompletableFuture.failedFuture(notAccepted);
    } finally {
      threads.runUnserved();
    }
  }

  int sizeInMergeWindow() {
    return window == null ? 0 : window.size();
  }

  /** Returns how many ids became pending. */
  long addChunks(List<List<Addition>> chunks) {
    try {
      BulkResults results = new BulkResults(events);
      if (chunks.size() == 1) {
        results.take(chunks.get(0), store.add(chunks.get(0), ResultDetail.COUNTS, Turn.ALONE));
        return results.added(subject);
      }
      WriteChain chain =
          Objects.requireNonNullElseGet(idleChains.poll(), () -> new WriteChain(store, threads));
      try {
        new BulkAdd().run(subject, chain, chunks, results);
        return results.added(subject);
      } finally {
        idleChains.push(chain);
      }
    } catch (DelayQueueException e) {
      events.error(e);
      throw e;
    }
  }

  /** The adds accepted so far, less those of other ids that wait in the merge window. */
  <T> GroupCommit.Accepted acceptedFor(List<T> values, Function<T, byte[]> idOf) {
    if (window != null) {
      values.forEach(value -> sendWaiting(idOf.apply(value)));
      threads.runUnserved();
    }
    return commit.accepted();
  }

  GroupCommit.Accepted allAccepted() {
    sendAllWaiting();
    return commit.accepted();
  }

  void sendAllWaiting() {
    if (window != null) {
      window.sendAll();
      threads.runUnserved();
    }
  }

  CompletableFuture<Void> syncPoint() {
    return commit.syncPoint();
  }

  /**
   * Once the queue refuses new adds, starts to send all that wait. A window can hold more than
   * Redis takes in any fixed time, so its deadline counts from the last write.
   */
  void beginClose(Deadline deadline) {
    if (window != null) {
      commit.restartOnEachWrite(deadline);
      window.close();
    }
  }

  void finishClose(Deadline deadline) {
    commit.close(deadline);
  }

  private void sendWaiting(byte[] id) {
    if (window != null) {
      window.send(id);
    }
  }
}
