package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.ThreadPools;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;

/**
 * Runs work on all shards concurrently. A shard that fails stops no other, and its failure is
 * thrown at the end. Not even an interrupt returns sooner, or a write could land after the caller's
 * next.
 *
 * <p>The threads are bounded. When all are busy the caller does the rest of its own work, so that
 * no call waits behind other calls, and a listener on one of these threads can use the queue.
 */
public final class FanOut {
  private final int shardCount;
  private final ThreadPools threads;
  private final Lifetime lifetime;

  public FanOut(int shardCount, ThreadPools threads, Lifetime lifetime) {
    this.shardCount = shardCount;
    this.threads = threads;
    this.lifetime = lifetime;
  }

  public long sum(IntToLongFunction work) {
    return total(each(work::applyAsLong));
  }

  /**
   * For work of many steps that an interrupt must not stop halfway. It stays off the application's
   * threads, where an interrupt ends a wait for a connection and closes a virtual thread's socket.
   */
  public long sumToTheEnd(IntToLongFunction work) {
    if (ThreadPools.isPoolThread()) {
      return sum(work);
    }
    lifetime.checkOpen();
    return total(onEachShard(work::applyAsLong, threads::fanOut));
  }

  void run(IntConsumer work) {
    each(
        shard -> {
          work.accept(shard);
          return shard;
        });
  }

  <R> List<R> each(IntFunction<R> work) {
    lifetime.checkOpen();
    return shardCount == 1 ? List.of(work.apply(0)) : onEachShard(work, threads::tryFanOut);
  }

  /** The caller runs the tasks that {@code handOver} refuses. */
  private <R> List<R> onEachShard(IntFunction<R> work, Predicate<Runnable> handOver) {
    ClassLoader callersLoader = Thread.currentThread().getContextClassLoader();
    List<CompletableFuture<R>> results = new ArrayList<>();
    for (int i = 0; i < shardCount; i++) {
      int shard = i;
      results.add(
          CompletableFuture.supplyAsync(
              () -> work.apply(shard),
              task -> {
                if (!handOver.test(withLoader(callersLoader, task))) {
                  task.run();
                }
              }));
    }
    try {
      CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      throw Failures.onThisThread(Objects.requireNonNull(e.getCause()));
    }
    return results.stream().map(CompletableFuture::join).toList();
  }

  /** The work may call listeners. The pool puts the thread's own loader back. */
  private static Runnable withLoader(ClassLoader loader, Runnable task) {
    return () -> {
      Thread.currentThread().setContextClassLoader(loader);
      task.run();
    };
  }

  private static long total(List<Long> counts) {
    return counts.stream().mapToLong(Long::longValue).sum();
  }
}
