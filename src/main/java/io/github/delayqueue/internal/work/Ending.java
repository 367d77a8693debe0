package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one call of a handler ended.
 *
 * @param outcomes empty if every id is simply acked
 */
record Ending(Map<Entry, Outcome> outcomes, @Nullable Throwable failure, Kind kind) {
  static final Ending SUCCESS = new Ending(Map.of(), null, Kind.SUCCESS);

  /** What the call says about the handler's database. */
  enum Kind {
    /** The handler returned, or named the ids that failed or their cure. */
    SUCCESS,
    /** It or the function of a series failed and named neither, as when a database is down. */
    WHOLE_FAILURE,
    /** It did not run, or put all of its ids off. */
    NOTHING
  }

  /** For ids whose handler has not run. */
  static Ending untried(List<Entry> entries) {
    Map<Entry, Outcome> outcomes = new HashMap<>();
    entries.forEach(entry -> outcomes.put(entry, Outcome.RELEASE));
    return new Ending(outcomes, null, Kind.NOTHING);
  }

  /** The same ending, but with these outcomes for some of its ids. */
  Ending with(Map<Entry, Outcome> others) {
    if (others.isEmpty()) {
      return this;
    }
    Map<Entry, Outcome> all = new HashMap<>(outcomes);
    all.putAll(others);
    return new Ending(all, failure, kind);
  }

  Outcome outcomeOf(Entry entry) {
    return outcomes.getOrDefault(entry, Outcome.ACK);
  }
}
