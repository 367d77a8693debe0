package io.github.delayqueue.model;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.TypedQueue;
import io.github.delayqueue.Worker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real worker that claims once, and whose handler waits until it is told how to end. It has a
 * queue object of its own, as another process would.
 */
final class SteppedWorker implements QueueListener, AutoCloseable {
  /** Each call to Redis reads the clock. A worker that has made this many has found nothing. */
  private static final int MOST_CALLS = 50;

  /** What a listener hears of a call of the handler. */
  record Handled(List<String> ids, Throwable failure) {}

  final List<Handled> handled = new CopyOnWriteArrayList<>();
  final List<Message> handedOut = new CopyOnWriteArrayList<>();
  final List<Message> recurCalls = new CopyOnWriteArrayList<>();

  private final DelayQueue queue;
  private final AtomicInteger calls = new AtomicInteger();
  private final CompletableFuture<Worker> worker = new CompletableFuture<>();
  private final CompletableFuture<Boolean> handlerWasCalled = new CompletableFuture<>();
  private final CompletableFuture<RuntimeException> toThrow = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile Map<String, Answer> answers;

  SteppedWorker(DelayQueue.Builder builder, InstantSource clock) {
    queue =
        builder
            .clock(() -> countCall(clock))
            .wakeUpHints(false)
            .maxPollInterval(Duration.ofMillis(1))
            .build();
    queue.addListener(this);
  }

  /** Returns true once the handler waits, or false if it will not be called. */
  boolean begin(
      boolean takesTasks, boolean isTyped, boolean recurs, Map<String, Answer> answersById) {
    answers = answersById;
    Worker.Builder builder = isTyped ? typedWorker(takesTasks) : plainWorker(takesTasks);
    if (recurs) {
      builder.recur(this::answer);
    }
    worker.complete(builder.threadFactory(this::newThread).start());
    return await(handlerWasCalled);
  }

  private Worker.Builder plainWorker(boolean takesTasks) {
    return takesTasks ? queue.taskWorker(task -> handle()) : queue.worker(batch -> handle());
  }

  private Worker.Builder typedWorker(boolean takesTasks) {
    TypedQueue<String> typed = queue.typed(new Payloads());
    return takesTasks ? typed.taskWorker(task -> handle()) : typed.worker(batch -> handle());
  }

  /** Lets the handler throw, or return for null, and waits until its ids are settled. */
  void end(RuntimeException exception, Map<String, Answer> answersById) {
    answers = answersById;
    toThrow.complete(exception);
    await(ended);
  }

  /** A worker that is closed from its own thread finishes this batch, and claims no other. */
  @Override
  public void handedOut(Message message, Duration lateness) {
    handedOut.add(message);
    worker.join().close();
  }

  @Override
  public void handled(Batch batch, Duration took, Throwable failure) {
    handled.add(new Handled(batch.ids(), failure));
  }

  @Override
  public void close() {
    toThrow.complete(null);
    queue.close();
    await(ended);
  }

  private void handle() {
    handlerWasCalled.complete(true);
    RuntimeException exception = toThrow.join();
    if (exception != null) {
      throw exception;
    }
  }

  private Optional<Instant> answer(Message run) {
    recurCalls.add(run);
    return answers.get(run.id()).give();
  }

  private Instant countCall(InstantSource clock) {
    if (calls.incrementAndGet() > MOST_CALLS) {
      handlerWasCalled.complete(false);
    }
    return clock.instant();
  }

  private Thread newThread(Runnable work) {
    return new Thread(
        () -> {
          work.run();
          handlerWasCalled.complete(false);
          ended.complete(null);
        },
        "stepped-worker");
  }

  private static <T> T await(CompletableFuture<T> event) {
    return event.copy().orTimeout(1, TimeUnit.MINUTES).join();
  }
}
