package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.store.AddResult;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Events;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts what became of one shard's part of a bulk add, and tells the listeners. */
final class BulkResults {
  private final Events events;
  private long added;
  private long refused;
  private @Nullable String firstRefusal;

  BulkResults(Events events) {
    this.events = events;
  }

  /** A chunk that has failed has no results. */
  void take(List<Addition> chunk, byte[] results) {
    int fresh = 0;
    int stale = 0;
    int applied = results.length;
    for (int i = 0; i < results.length; i++) {
      fresh += results[i] == AddResult.ADDED ? 1 : 0;
      stale += results[i] == AddResult.STALE ? 1 : 0;
      if (AddResult.isRefusal(results[i])) {
        applied--;
        firstRefusal =
            refused++ == 0 ? AddResult.refusalOf(chunk.get(i), results[i]) : firstRefusal;
      }
    }
    added += fresh;
    events.added(fresh, stale, applied);
  }

  /** Returns how many ids became pending, or throws if an add was refused. */
  long added(String subject) {
    if (firstRefusal != null) {
      String others = refused > 1 ? ". So were " + (refused - 1) + " more of its shard" : "";
      throw Failures.lasting(
          subject,
          firstRefusal + others + ". Every add of the call that is within the limits was applied");
    }
    return added;
  }
}
