package io.github.delayqueue.internal.produce;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.ResultDetail;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends one shard's chunks of a bulk add, several at a time and in order, until one fails. */
final class BulkAdd {
  private final class Chunk implements WriteChain.Write {
    private final List<Addition> additions;
    private final boolean mayBeFollowed;

    /** They are empty if the chunk has failed. */
    private final CompletableFuture<byte[]> results = new CompletableFuture<>();

    Chunk(List<Addition> additions, boolean mayBeFollowed) {
      this.additions = additions;
      this.mayBeFollowed = mayBeFollowed;
    }

    @Override
    public List<Addition> additions() {
      return additions;
    }

    @Override
    public ResultDetail wanted() {
      return ResultDetail.COUNTS;
    }

    @Override
    public boolean mayBeFollowed() {
      return mayBeFollowed;
    }

    @Override
    public @Nullable Throwable sharedFailure() {
      return firstFailure.get();
    }

    @Override
    public boolean outlasts(DelayQueueException outage, long sinceNanos) {
      return false;
    }

    @Override
    public void ended(byte[] ownResults, @Nullable Throwable failure) {
      firstFailure.compareAndSet(null, failure);
      results.complete(ownResults);
    }
  }

  private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

  /** No chunk is on the wire when this returns or throws. The calling thread takes the results. */
  void run(String subject, WriteChain chain, List<List<Addition>> chunks, BulkResults results) {
    Queue<Chunk> open = new ArrayDeque<>();
    Iterator<List<Addition>> unsent = chunks.iterator();

    while (true) {
      while (open.size() < WriteChain.LENGTH && unsent.hasNext() && firstFailure.get() == null) {
        Chunk chunk = new Chunk(unsent.next(), unsent.hasNext());
        if (chain.append(chunk)) {
          open.add(chunk);
        } else {
          firstFailure.compareAndSet(null, Failures.noThread(subject));
        }
      }
      if (open.isEmpty()) {
        break;
      }
      Chunk oldest = open.remove();
      results.take(oldest.additions, oldest.results.join());
    }
    Throwable failure = firstFailure.get();
    if (failure != null) {
      throw Failures.onThisThread(failure);
    }
  }
}
