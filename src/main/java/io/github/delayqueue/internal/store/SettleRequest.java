package io.github.delayqueue.internal.store;

import java.util.List;

/**
 * The outcomes of some ids of one lease.
 *
 * @param batchSize how many ids the lease began with
 * @param offsetMillis that of the queue or view that claimed them
 */
public record SettleRequest(
    List<Entry> entries, List<Outcome> outcomes, Extent extent, int batchSize, long offsetMillis) {
  /** Whether it names every id of its lease, so that Redis can tell if the lease is over. */
  public enum Extent {
    WHOLE_BATCH,
    PART
  }

  /** Adds the arguments of settle.lua from the error on. */
  static void encode(List<SettleRequest> requests, Args args) {
    String lastError = null;
    Args leases = new Args();
    for (SettleRequest request : requests) {
      StringBuilder actions = new StringBuilder();
      Args details = new Args();
      for (Outcome outcome : request.outcomes) {
        actions.append(outcome.encode(details));
        lastError = outcome.error() == null ? lastError : outcome.error();
      }
      leases
          .add(request.entries.get(0).token())
          .add(request.extent == Extent.WHOLE_BATCH ? "whole" : "")
          .add(request.batchSize)
          .add(request.offsetMillis)
          .add(actions.toString())
          .addIds(request.entries)
          .addAll(details.list);
    }
    args.add(lastError == null ? "" : "+" + lastError).addAll(leases.list);
  }
}
