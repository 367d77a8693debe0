package io.github.delayqueue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Tells the listeners, and the log where an operator should know. */
final class Events {
  private final List<QueueListener> listeners = new CopyOnWriteArrayList<>();
  private final String subject;
  private final Executor callbacks;
  private final Log listenerFailures = new Log();
  private final Log handlerFailures = new Log();
  private final Log redisFailures = new Log();
  private final Log asyncFailures = new Log();
  private final Log lostLeases = new Log();
  private final Log reclaims = new Log();
  private final Log deaths = new Log();

  Events(String subject, Executor callbacks) {
    this.callbacks = callbacks;
    this.subject = subject;
  }

  void add(QueueListener listener) {
    listeners.add(listener);
  }

  void added(int fresh, int all) {
    count(QueueListener::added, fresh);
    count(QueueListener::coalesced, all - fresh);
  }

  /** The {@code cutoff} is the server's time less the offset. */
  void handedOut(Batch batch, long cutoff) {
    if (!listeners.isEmpty()) {
      for (Message message : batch) {
        Duration lateness =
            Duration.ofMillis(cutoff - Math.max(message.dueMillis, -Checks.MAX_SCORE));
        tell(listener -> listener.handedOut(message, lateness));
      }
    }
  }

  void count(ObjIntConsumer<QueueListener> event, int count) {
    if (count > 0 && !listeners.isEmpty()) {
      tell(listener -> event.accept(listener, count));
    }
  }

  void reclaimed(int count) {
    if (count > 0) {
      reclaims.warn(subject + ": reclaimed " + count + " ids whose lease expired");
      count(QueueListener::reclaimed, count);
    }
  }

  void dead(String id) {
    deaths.warn(subject + ": id " + Log.quote(id) + " used up its attempts and is dead");
    tell(listener -> listener.dead(id));
  }

  void error(Throwable error) {
    tell(listener -> listener.error(error));
  }

  /** Logs a failure that no caller will see. The listeners have heard of it. */
  void ridingOut(DelayQueueException failure) {
    redisFailures.warn(failure.getMessage() + "; trying again");
  }

  /** Callers often drop the future, and then nothing else would say that adds are failing. */
  void asyncAddsFailed(Throwable failure) {
    asyncFailures.warn("addAsync failed: " + Log.escape(String.valueOf(failure.getMessage())));
  }

  void handlerFailed(Batch batch, Throwable failure) {
    handlerFailures.warn(
        subject
            + ": the handler threw "
            + failure.getClass().getName()
            + " on the batch of "
            + batch.size()
            + " that starts with "
            + Log.quote(batch.messages().get(0).id())
            + ". Its message may quote a payload, so only a QueueListener and a dead letter get it",
        failure);
    error(failure);
  }

  void leaseLost(String why) {
    lostLeases.warn(subject + ": " + why + ", so its batch may be handled again");
  }

  void keyLost(String key) {
    String message =
        subject
            + ": key "
            + Log.quote(key)
            + " was deleted or evicted, and the queue goes on without what it held."
            + " Check that maxmemory-policy is noeviction";
    Log.LOGGER.error(message);
    // The thread that finds the loss may own the wire that a listener's add would wait for.
    callbacks.execute(() -> error(new DelayQueueException(message, null, false)));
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
