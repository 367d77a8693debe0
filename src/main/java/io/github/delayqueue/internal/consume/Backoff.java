package io.github.delayqueue.internal.consume;

import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.RetryAfterException;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.internal.base.ErrorText;
import io.github.delayqueue.internal.base.RetryRule;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Outcome;
import java.util.IdentityHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Turns the failures of one call into outcomes. They share their jitter, so a batch stays whole.
 */
public final class Backoff {
  private final RetryRule retry;
  private final long offsetMillis;
  private final double jitter = ThreadLocalRandom.current().nextDouble();
  private final IdentityHashMap<@Nullable Throwable, String> texts = new IdentityHashMap<>();

  private @Nullable Throwable origin;

  Backoff(RetryRule retry, long offsetMillis) {
    this.retry = retry;
    this.offsetMillis = offsetMillis;
  }

  /** Whether the error says what should happen next. */
  public static boolean namesItsCure(Throwable error) {
    return error instanceof SnoozeException
        || error instanceof RetryAfterException
        || error instanceof PermanentFailureException;
  }

  public Outcome failed(Entry entry, @Nullable Throwable error) {
    if (error instanceof SnoozeException snooze) {
      return Outcome.after(Outcome.Action.SNOOZE, snooze.delay().toMillis() - offsetMillis, null);
    } else if (error instanceof PermanentFailureException) {
      return dead(error.getCause());
    } else if (error instanceof RetryAfterException later) {
      return retryAfter(entry, later.delay().toMillis(), later.getCause());
    }
    return retryAfter(entry, retry.backoffMillis(entry.attempt(), jitter), error);
  }

  private Outcome retryAfter(Entry entry, long millis, @Nullable Throwable error) {
    return retry.isLast(entry.attempt())
        ? dead(error)
        : Outcome.after(Outcome.Action.RETRY, millis - offsetMillis, textOf(error));
  }

  private Outcome dead(@Nullable Throwable error) {
    return Outcome.of(Outcome.Action.DIE, textOf(error));
  }

  /** A failure that costs no attempt. It waits about as long as the outage has lasted. */
  public Outcome free(Entry entry, long outageMillis, @Nullable String error) {
    long wait = (long) ((double) Math.min(outageMillis, retry.mostMillis()) * (1 - jitter / 4));
    long millis = Math.max(wait, retry.backoffMillis(entry.attempt(), jitter));
    return Outcome.after(Outcome.Action.FREE_RETRY, millis - offsetMillis, error);
  }

  /** From now on, the text of each error begins with this one, which brought it about. */
  public void blame(Throwable cause) {
    origin = cause;
  }

  private String textOf(@Nullable Throwable error) {
    return texts.computeIfAbsent(error, key -> ErrorText.of(origin, key));
  }
}
