package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.ThreadPools;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Joins the {@link SyncPoints} of all shards into the future that {@code sync} returns. */
final class Syncs {
  private final List<ShardWriter> writers;
  private final ThreadPools threads;

  /** How the last sync ends, and the future that tells its caller. */
  private CompletableFuture<Void> lastOutcome = CompletableFuture.completedFuture(null);

  private CompletableFuture<Void> lastResult = lastOutcome;

  Syncs(List<ShardWriter> writers, ThreadPools threads) {
    this.writers = writers;
    this.threads = threads;
  }

  CompletableFuture<Void> next() {
    writers.forEach(ShardWriter::sendAllWaiting);
    CompletableFuture<Void> result = new CompletableFuture<>();
    int depth = ThreadPools.depth();
    CompletableFuture<Void> unused =
        cut(result)
            .whenComplete(
                (nothing, wrapped) -> threads.callBack(depth, () -> complete(result, wrapped)));
    threads.runUnserved();
    return result;
  }

  /**
   * A sync also covers one that is still under way, or its success could hide that one's failure.
   */
  private synchronized CompletableFuture<Void> cut(CompletableFuture<Void> result) {
    List<CompletableFuture<Void>> parts = new ArrayList<>();
    if (!lastOutcome.isDone() || !lastResult.isDone()) {
      parts.add(lastOutcome);
    }
    writers.forEach(writer -> parts.add(writer.syncPoint()));
    lastOutcome = CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new));
    lastResult = result;
    return lastOutcome;
  }

  private static void complete(CompletableFuture<Void> result, @Nullable Throwable wrapped) {
    if (wrapped == null) {
      result.complete(null);
    } else {
      result.completeExceptionally(Objects.requireNonNull(wrapped.getCause()));
    }
  }
}
