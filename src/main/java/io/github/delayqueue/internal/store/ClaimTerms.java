package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.Settings;
import java.util.OptionalDouble;

/**
 * What a claim tells the dequeue scripts about the code that will handle its batch.
 *
 * @param taskCount how many ids to claim for separate calls, or 0 for one batch
 * @param unsplitUntil batches that last failed before the claim with this token come back whole
 * @param probePlace for a probe of one id, its place among the due ids, from 0 for the oldest to 1
 *     for the newest
 */
public record ClaimTerms(
    Claimant claimant,
    int taskCount,
    boolean recurs,
    long unsplitUntil,
    OptionalDouble probePlace) {
  /** Below every token. */
  public static final long SPLIT_ALL = 0;

  public static final ClaimTerms CALLER = of(Claimant.CALLER);

  /** Who claims. Only a worker can give an id an attempt with nothing else beside it. */
  public enum Claimant {
    CALLER,
    FLUSH,
    BUSY_WORKER,
    IDLE_WORKER
  }

  public static ClaimTerms of(Claimant claimant) {
    return new ClaimTerms(claimant, 0, false, SPLIT_ALL, OptionalDouble.empty());
  }

  int batchSize(Settings settings) {
    if (taskCount > 0) {
      return Math.min(taskCount, settings.batchSize);
    }
    return settings.kind() == QueueKind.GROUPED ? 1 : settings.batchSize;
  }

  void encode(Args args) {
    args.add(taskCount > 0 ? "tasks" : Long.toString(unsplitUntil))
        .add(
            switch (claimant) {
              case BUSY_WORKER -> "busy";
              case IDLE_WORKER -> "idle";
              case CALLER, FLUSH -> "";
            })
        .add(recurs)
        .add(probePlace.isPresent() ? Double.toString(probePlace.getAsDouble()) : "");
  }
}
