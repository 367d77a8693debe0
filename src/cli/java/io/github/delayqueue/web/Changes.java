package io.github.delayqueue.web;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.StoredQueue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes changes in the background, and remembers how the last ones ended. */
final class Changes implements AutoCloseable {
  private static final int MAX_RUNNING = 3;
  private static final int REMEMBERED = 100;

  /** What a page says of a change. It has a {@code step} until the change has ended. */
  record Notice(String notice, boolean hasFailed, Meter.@Nullable Step step) {}

  private record Change(
      String id, String queue, String title, Meter meter, CompletableFuture<Notice> outcome) {
    Notice notice() {
      return outcome.getNow(new Notice(title, false, meter.step()));
    }
  }

  private final Source source;
  private final Readings readings;
  private final ExecutorService threads = Pools.of("change", MAX_RUNNING, 0);
  private final Deque<Change> changes = new ArrayDeque<>();

  Changes(Source source, Readings readings) {
    this.source = source;
    this.readings = readings;
  }

  /** Waits for a quick change, and returns the change's id. The work returns what it has done. */
  String start(String queue, String title, Function<StoredQueue, String> work) {
    Meter meter = new Meter(source::warn);
    CompletableFuture<Notice> outcome;
    try {
      outcome = CompletableFuture.supplyAsync(() -> run(queue, meter, work), threads);
    } catch (RejectedExecutionException e) {
      throw new Refusal(503, "Other changes are still running. Go back and try again.");
    }
    Change change = new Change(UUID.randomUUID().toString(), queue, title, meter, outcome);
    remember(change);
    outcome.copy().completeOnTimeout(change.notice(), 400, TimeUnit.MILLISECONDS).join();
    return change.id();
  }

  /** The change that the page names, and all that are running on its queue. */
  synchronized List<Notice> notices(Url page) {
    return changes.stream()
        .filter(
            one ->
                page.has("change", one.id())
                    || (page.has("queue", one.queue()) && !one.outcome().isDone()))
        .map(Change::notice)
        .toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private synchronized void remember(Change change) {
    changes.add(change);
    if (changes.size() > REMEMBERED) {
      changes.stream().filter(old -> old.outcome().isDone()).findFirst().ifPresent(changes::remove);
    }
  }

  private Notice run(String queue, Meter meter, Function<StoredQueue, String> work) {
    try {
      return new Notice(new Queues(source, meter).withQueue(queue, work), false, null);
    } catch (RuntimeException | OutOfMemoryError e) {
      Failure failure = source.explain(e);
      if (failure.kind == Failure.Kind.TRY_AGAIN || meter.step().done() > 0) {
        failure = failure.followedBy("Some or all of the change may have been made.");
      }
      return new Notice(String.valueOf(failure.getMessage()), true, null);
    } finally {
      readings.forget(queue);
    }
  }
}
