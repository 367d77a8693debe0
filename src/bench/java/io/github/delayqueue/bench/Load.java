package io.github.delayqueue.bench;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Ways to call a contender over and over. Each returns how many calls have completed. */
final class Load implements AutoCloseable {
  private final ExecutorService pool = Executors.newCachedThreadPool();

  /** Calls from each thread until the time is up. The threads start evenly spread over the ids. */
  long repeat(int threads, Duration time, List<String> ids, Consumer<String> call)
      throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + time.toNanos();
    List<Callable<Integer>> loops = new ArrayList<>();
    for (int thread = 0; thread < threads; thread++) {
      int first = thread * ids.size() / threads;
      loops.add(
          () -> {
            int calls = 0;
            do {
              call.accept(ids.get((first + calls++) % ids.size()));
            } while (System.nanoTime() < end);
            return calls;
          });
    }
    return sum(loops);
  }

  /** Runs the loop on each of so many threads. */
  long sum(int threads, Callable<Integer> loop) throws InterruptedException, ExecutionException {
    return sum(Collections.nCopies(threads, loop));
  }

  private long sum(List<Callable<Integer>> loops) throws InterruptedException, ExecutionException {
    long calls = 0;
    for (Future<Integer> loop : pool.invokeAll(loops)) {
      calls += loop.get();
    }
    return calls;
  }

  /** Starts calls until the time is up, and waits for all of them. */
  static int repeatAsync(
      int window, Duration time, List<String> ids, Function<String, Future<?>> call)
      throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + time.toNanos();
    return async(window, calls -> calls == 0 || System.nanoTime() < end, ids, call);
  }

  /** Starts a call for each id, and waits for all of them. */
  static int eachAsync(int window, List<String> ids, Function<String, Future<?>> call)
      throws InterruptedException, ExecutionException {
    return async(window, calls -> calls < ids.size(), ids, call);
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  /** At most {@code window} calls are open at once. */
  private static int async(
      int window, IntPredicate goOn, List<String> ids, Function<String, Future<?>> call)
      throws InterruptedException, ExecutionException {
    ArrayDeque<Future<?>> open = new ArrayDeque<>(window);
    int calls = 0;
    while (goOn.test(calls)) {
      if (open.size() == window) {
        open.remove().get();
      }
      open.add(call.apply(ids.get(calls++ % ids.size())));
    }
    for (Future<?> future : open) {
      future.get();
    }
    return calls;
  }
}
