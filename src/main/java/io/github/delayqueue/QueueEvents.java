package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.ThrottledWarning;
import io.github.delayqueue.internal.queue.Reporter;
import io.github.delayqueue.internal.store.Count;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Events;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Tells the listeners and the history, and the log where an operator should know. */
final class QueueEvents implements Events {
  private final List<QueueListener> listeners = new CopyOnWriteArrayList<>();
  private final String subject;
  private final Executor callbacks;
  private final Reporter history;

  private final Set<Thread> hearingOfErrors = ConcurrentHashMap.newKeySet();

  /** Bounds the errors that wait for listeners which are stuck. */
  private final Semaphore lateErrors = new Semaphore(1000);

  private final ThrottledWarning listenerFailures = new ThrottledWarning();
  private final ThrottledWarning handlerFailures = new ThrottledWarning();
  private final ThrottledWarning redisFailures = new ThrottledWarning();
  private final ThrottledWarning asyncFailures = new ThrottledWarning();
  private final ThrottledWarning lostLeases = new ThrottledWarning();
  private final ThrottledWarning reclaims = new ThrottledWarning();
  private final ThrottledWarning deaths = new ThrottledWarning();
  private final ThrottledWarning openings = new ThrottledWarning();

  /** Beside a dead endpoint a breaker closes many times a second. The log pairs its lines. */
  private final AtomicBoolean logShowsOpenBreaker = new AtomicBoolean();

  QueueEvents(String subject, Executor callbacks, Reporter history) {
    this.history = history;
    this.callbacks = callbacks;
    this.subject = subject;
  }

  void add(QueueListener listener) {
    listeners.add(listener);
  }

  boolean remove(QueueListener listener) {
    return listeners.remove(listener);
  }

  @Override
  public void added(int fresh, int stale, int all) {
    history.count(Count.ADDED, fresh);
    history.count(Count.MERGED, all - fresh - stale);
    history.count(Count.STALE, stale);
    count(QueueListener::added, fresh);
    count(QueueListener::coalesced, all - fresh);
    count(QueueListener::stale, stale);
  }

  @Override
  public void handedOut(List<Entry> batch, long cutoff) {
    if (!listeners.isEmpty()) {
      for (Entry entry : batch) {
        Message message = new Message(entry);
        Duration lateness =
            Duration.ofMillis(Math.max(0, cutoff - Math.max(entry.dueMillis(), -Checks.MAX_SCORE)));
        tell(listener -> listener.handedOut(message, lateness));
      }
    }
  }

  @Override
  public void handled(List<Entry> entries, long tookNanos, @Nullable Throwable failure) {
    if (!listeners.isEmpty()) {
      Batch batch = new Batch(entries);
      Duration took = Duration.ofNanos(tookNanos);
      tell(listener -> listener.handled(batch, took, failure));
    }
  }

  @Override
  public void acked(int count) {
    history.count(Count.ACKED, count);
    count(QueueListener::acked, count);
  }

  @Override
  public void retried(int count) {
    history.count(Count.RETRIED, count);
    count(QueueListener::retried, count);
  }

  private void count(ObjIntConsumer<QueueListener> event, int count) {
    if (count > 0 && !listeners.isEmpty()) {
      tell(listener -> event.accept(listener, count));
    }
  }

  @Override
  public void reclaimed(int count) {
    if (count > 0) {
      reclaims.warn(subject + ": reclaimed " + count + " ids whose lease expired");
      count(QueueListener::reclaimed, count);
    }
  }

  @Override
  public void dead(String id) {
    history.count(Count.DIED, 1);
    deaths.warn(subject + ": id " + Log.quote(id) + " has failed for good and is dead");
    tell(listener -> listener.dead(id));
  }

  /**
   * A listener's own call may fail as well. No listener hears of that, or it could go on for ever.
   */
  @Override
  public void error(Throwable error) {
    if (hearingOfErrors.add(Thread.currentThread())) {
      try {
        tell(listener -> listener.error(error));
      } finally {
        hearingOfErrors.remove(Thread.currentThread());
      }
    }
  }

  @Override
  public void errorLater(Throwable error) {
    if (!listeners.isEmpty() && lateErrors.tryAcquire()) {
      callbacks.execute(
          () -> {
            error(error);
            lateErrors.release();
          });
    }
  }

  @Override
  public void breakerOpened() {
    if (openings.warn(
        subject
            + ": several calls in a row have failed, so a worker has opened its circuit breaker")) {
      logShowsOpenBreaker.set(true);
    }
    tell(QueueListener::circuitOpened);
  }

  @Override
  public void breakerClosed() {
    if (logShowsOpenBreaker.getAndSet(false)) {
      Log.LOGGER.info("{}: a call has succeeded, so the circuit breaker is closed", subject);
    }
    tell(QueueListener::circuitClosed);
  }

  @Override
  public void retrying(DelayQueueException failure) {
    redisFailures.warn(failure.getMessage() + "; trying again");
  }

  @Override
  public void asyncAddsFailed(Throwable failure) {
    asyncFailures.warn("addAsync failed: " + Log.escape(String.valueOf(failure.getMessage())));
  }

  @Override
  public void handlerFailed(List<Entry> batch, Throwable failure) {
    handlerFailures.warn(
        subject
            + ": the handler threw "
            + failure.getClass().getName()
            + " on the batch of "
            + batch.size()
            + " that starts with "
            + Log.quote(batch.get(0).id())
            + ". Its message may quote a payload, so only a QueueListener and a dead letter get it",
        failure);
    error(failure);
  }

  @Override
  public void leaseLost(String why) {
    lostLeases.warn(subject + ": " + why + ", so its batch may be handled again");
  }

  @Override
  public void keyLost(String key) {
    DelayQueueException loss =
        Failures.lasting(
            subject,
            "key "
                + Log.quote(key)
                + " was deleted or evicted, and the queue goes on without what it held."
                + " Check that maxmemory-policy is noeviction");
    Log.LOGGER.error(loss.getMessage());
    // The thread that finds the loss may own the wire that a listener's add would wait for.
    errorLater(loss);
  }

  private void tell(Consumer<QueueListener> event) {
    for (QueueListener listener : listeners) {
      try {
        event.accept(listener);
      } catch (Throwable t) {
        listenerFailures.warn(subject + ": a listener threw " + t.getClass().getName(), t);
      }
    }
  }
}
