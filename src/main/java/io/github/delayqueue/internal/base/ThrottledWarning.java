package io.github.delayqueue.internal.base;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One kind of warning, written at most once in 30 seconds. */
public final class ThrottledWarning {
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(30);

  private long lastWritten = System.nanoTime() - QUIET_NANOS;
  private long heldBack;

  /** Returns whether the line was written. */
  public boolean warn(String message) {
    return warn(message, null);
  }

  /** Logs where the user's code failed, but not its message, which may quote a payload. */
  public boolean warn(String message, @Nullable Throwable userFailure) {
    long skipped;
    synchronized (this) {
      if (System.nanoTime() - lastWritten < QUIET_NANOS) {
        heldBack++;
        return false;
      }
      lastWritten = System.nanoTime();
      skipped = heldBack;
      heldBack = 0;
    }
    Log.LOGGER.warn(
        skipped == 0 ? message : message + " (and " + skipped + " more since the last such line)",
        withoutMessages(userFailure));
    return true;
  }

  private static @Nullable Throwable withoutMessages(@Nullable Throwable failure) {
    List<Throwable> chain = ErrorText.chainOf(failure);
    Throwable copy = null;
    for (int i = chain.size() - 1; i >= 0; i--) {
      copy = new Throwable(chain.get(i).getClass().getName(), copy);
      try {
        copy.setStackTrace(chain.get(i).getStackTrace());
      } catch (Throwable brokenGetStackTrace) {
        copy.setStackTrace(new StackTraceElement[0]);
      }
    }
    return copy;
  }
}
