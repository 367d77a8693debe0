package io.github.delayqueue.internal.produce;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one shard's async adds into spans, each of which ends at a call of {@code sync}, and keeps
 * the first failure of each. A place is the count of the adds that came before.
 */
final class SyncPoints {
  private static final class Span {
    final CompletableFuture<Void> result = new CompletableFuture<>();
    long end = Long.MAX_VALUE;
    @Nullable Throwable failure;
  }

  private final Queue<Span> waiting = new ArrayDeque<>();
  private Span open = new Span();

  /** Ends the open span. The future is completed under locks, so it must run no caller's code. */
  synchronized CompletableFuture<Void> cutAt(long place) {
    Span span = open;
    span.end = place;
    waiting.add(span);
    open = new Span();
    return span.result;
  }

  /** A place after the last cut belongs to the open span. */
  synchronized void failed(long place, Throwable failure) {
    Span span = waiting.stream().filter(each -> place < each.end).findFirst().orElse(open);
    if (span.failure == null) {
      span.failure = failure;
    }
  }

  synchronized void answeredBefore(long place) {
    while (!waiting.isEmpty() && waiting.element().end <= place) {
      Span span = waiting.remove();
      if (span.failure == null) {
        span.result.complete(null);
      } else {
        span.result.completeExceptionally(span.failure);
      }
    }
  }
}
