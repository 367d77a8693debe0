package io.github.delayqueue.internal.store;

import io.github.delayqueue.DelayQueueException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the machinery tells a queue's listeners and its log. */
public interface Events {
  /** Of {@code all} adds, {@code fresh} made an id pending, and {@code stale} were ignored. */
  void added(int fresh, int stale, int all);

  /** One add, with its {@link AddResult}. */
  default void added(byte result) {
    added(result == AddResult.ADDED ? 1 : 0, result == AddResult.STALE ? 1 : 0, 1);
  }

  /** The {@code cutoff} is the server's time less the offset. */
  void handedOut(List<Entry> batch, long cutoff);

  void handled(List<Entry> batch, long tookNanos, @Nullable Throwable failure);

  void acked(int count);

  void retried(int count);

  void reclaimed(int count);

  void dead(String id);

  void error(Throwable error);

  /** Runs a call, and tells of its failure before the caller gets it. */
  default <T> T reportingErrors(Supplier<T> call) {
    try {
      return call.get();
    } catch (DelayQueueException e) {
      error(e);
      throw e;
    }
  }

  /** Tells the listeners on another thread, for a caller that none of them may hold up. */
  void errorLater(Throwable error);

  void breakerOpened();

  void breakerClosed();

  /** Logs a failure that no caller will see. The listeners have heard of it. */
  void retrying(DelayQueueException failure);

  /** Callers often drop the future, and then nothing else would say that adds are failing. */
  void asyncAddsFailed(Throwable failure);

  void handlerFailed(List<Entry> batch, Throwable failure);

  void leaseLost(String why);

  void keyLost(String key);
}
