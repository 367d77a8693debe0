package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.store.Entry;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The user's work for a batch, in two steps: decoding the payloads, and handling them. */
public interface Handler {
  Input decode(List<Entry> batch) throws InterruptedException;

  /** For work that takes the payloads as they are. */
  static Handler untyped(Function<List<Entry>, Body> bodyFor) {
    return batch -> new Input(batch, Map.of(), bodyFor.apply(batch));
  }

  /**
   * A decoded batch.
   *
   * @param entries the ids that {@code body} handles
   * @param undecodable all other ids of the batch, each with its error
   */
  record Input(List<Entry> entries, Map<Entry, RuntimeException> undecodable, Body body) {}

  /** Calls the user's handler. */
  interface Body {
    void run() throws Exception;
  }
}
