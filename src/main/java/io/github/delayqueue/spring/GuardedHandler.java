package io.github.delayqueue.spring;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.PartialFailureException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a {@link PartialFailureException} from acking ids whose rows were rolled back. It calls the
 * handler once more with those ids alone.
 *
 * @param timeLimit what the worker allows for both calls together
 */
record GuardedHandler(BatchHandler handler, Duration timeLimit) implements BatchHandler {
  @Override
  public void handle(Batch batch) throws Exception {
    long start = System.nanoTime();
    TransactionHistory history = new TransactionHistory();
    try {
      history.record(handler, batch);
    } catch (PartialFailureException partial) {
      Map<String, Throwable> failures = new HashMap<>(partial.failures());
      Batch others =
          Batch.of(batch.messages().stream().filter(m -> !failures.containsKey(m.id())).toList());
      if (others.isEmpty() || namesStrangers(partial, batch) || history.allowsAck(partial)) {
        throw partial;
      }
      failures.putAll(
          history.hasRollback() && hasTimeLeft(start)
              ? callAgain(others)
              : each(others, notCommitted(partial)));
      if (!failures.isEmpty()) {
        throw failures.size() == partial.failures().size() ? partial : widened(partial, failures);
      }
    }
  }

  /** The worker interrupts only once, and the handler may have cleared the flag. */
  private boolean hasTimeLeft(long startNanos) {
    return !Thread.currentThread().isInterrupted()
        && Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeLimit) < 0;
  }

  /** Returns the error of each id that fails. */
  private Map<String, Throwable> callAgain(Batch others) {
    TransactionHistory history = new TransactionHistory();
    try {
      history.record(handler, others);
      return Map.of();
    } catch (PartialFailureException partial) {
      if (namesStrangers(partial, others)) {
        return each(others, partial);
      }
      Map<String, Throwable> failures =
          history.allowsAck(partial) ? new HashMap<>() : each(others, notCommitted(partial));
      failures.putAll(partial.failures());
      return failures;
    } catch (Throwable failure) {
      if (failure instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return each(others, failure);
    }
  }

  /** Such an exception fails its whole batch. */
  private static boolean namesStrangers(PartialFailureException partial, Batch batch) {
    return !Set.copyOf(batch.ids()).containsAll(partial.failures().keySet());
  }

  private static Map<String, Throwable> each(Batch batch, Throwable error) {
    Map<String, Throwable> failures = new HashMap<>();
    batch.forEach(message -> failures.put(message.id(), error));
    return failures;
  }

  private static Throwable notCommitted(PartialFailureException partial) {
    Throwable error =
        new IllegalStateException(
            "A PartialFailureException for other ids may have rolled the transaction back. Throw it after the commit");
    error.setStackTrace(partial.getStackTrace());
    return error;
  }

  private static PartialFailureException widened(
      PartialFailureException partial, Map<String, Throwable> failures) {
    PartialFailureException all = new PartialFailureException(failures);
    all.addSuppressed(partial);
    return all;
  }
}
