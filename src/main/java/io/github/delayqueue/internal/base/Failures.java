package io.github.delayqueue.internal.base;

import io.github.delayqueue.DelayQueueException;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes each {@link DelayQueueException}, whose constructor is not public. A {@code subject} is the
 * queue or the lock, as in {@code queue "fleet"}.
 */
public final class Failures {
  /** The exception's constructor. */
  public interface Factory {
    DelayQueueException create(String message, @Nullable Throwable cause, boolean isTransient);
  }

  private static volatile @Nullable Factory factory;

  private Failures() {}

  /** Called by the exception's class when it is initialised. */
  public static void register(Factory constructor) {
    factory = constructor;
  }

  /** A failure that waiting may cure. */
  public static DelayQueueException temporary(
      String subject, String what, @Nullable Throwable cause) {
    return factory().create(subject + ": " + what, cause, true);
  }

  public static DelayQueueException lasting(
      String subject, String what, @Nullable Throwable cause) {
    return factory().create(subject + ": " + what, cause, false);
  }

  public static DelayQueueException lasting(String subject, String what) {
    return lasting(subject, what, null);
  }

  public static DelayQueueException noThread(String subject) {
    return temporary(subject, "the system could not start a thread", null);
  }

  /** For a call that cannot throw {@link InterruptedException}: leaves the thread's flag set. */
  public static DelayQueueException interrupted(String subject, Exception cause) {
    Thread.currentThread().interrupt();
    return lasting(subject, "interrupted", cause);
  }

  /** What another thread met on the caller's behalf, with the caller's own stack. */
  public static RuntimeException onThisThread(Throwable failure) {
    if (failure instanceof DelayQueueException ours) {
      return factory()
          .create(String.valueOf(ours.getMessage()), ours.getCause(), ours.isTransient());
    }
    return new IllegalStateException(failure.getMessage(), failure);
  }

  private static Factory factory() {
    try {
      MethodHandles.lookup().ensureInitialized(DelayQueueException.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("a public class is not accessible", e);
    }
    return Objects.requireNonNull(factory);
  }
}
