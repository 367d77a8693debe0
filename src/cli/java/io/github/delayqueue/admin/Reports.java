package io.github.delayqueue.admin;

import static java.time.temporal.ChronoUnit.MINUTES;

import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.store.Count;
import io.github.delayqueue.internal.store.ReportStore;
import io.github.delayqueue.internal.store.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;

/**
 * What the processes of a queue have reported. Releases before 0.3.0 report nothing.
 *
 * @param workersUntil when the last worker that has reported ended, or will count as ended
 * @param history the last minutes, oldest first
 */
record Reports(List<WorkerReport> workers, Optional<Instant> workersUntil, List<Minute> history) {
  private static final List<Count> ORDER = List.of(Count.values());

  static Reports read(ReportStore store, int minutes) {
    return store
        .run(ToolScript.READ_REPORTS, args -> args.add(minutes), Patience.UNLIMITED)
        .map(Reports::of)
        .orElseGet(() -> none(minutes));
  }

  private static Reports of(Table reply) {
    Table counts = reply.table("counts");
    return new Reports(
        reply.table("workers").map(WorkerReport::of).stream()
            .sorted(
                Comparator.comparing((WorkerReport worker) -> worker.process().host())
                    .thenComparingLong(worker -> worker.process().pid())
                    .thenComparing(WorkerReport::isTaskWorker)
                    .thenComparingInt(WorkerReport::threads))
            .toList(),
        reply.has("workersUntil")
            ? Optional.of(Instant.ofEpochMilli(reply.number("workersUntil")))
            : Optional.empty(),
        minutes(
            Instant.ofEpochMilli(reply.number("time")),
            counts.size() / ORDER.size(),
            counts::number));
  }

  private static Reports none(int minutes) {
    return new Reports(List.of(), Optional.empty(), minutes(Instant.now(), minutes, place -> 0));
  }

  long sum(ToLongFunction<Minute> count) {
    return history.stream().mapToLong(count).sum();
  }

  private static List<Minute> minutes(Instant now, int size, IntToLongFunction counts) {
    List<Minute> minutes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int first = i * ORDER.size();
      ToLongFunction<Count> count = kind -> counts.applyAsLong(first + ORDER.indexOf(kind));
      minutes.add(
          new Minute(
              now.truncatedTo(MINUTES).minus(size - 1L - i, MINUTES),
              count.applyAsLong(Count.ADDED),
              count.applyAsLong(Count.MERGED),
              count.applyAsLong(Count.STALE),
              count.applyAsLong(Count.ACKED),
              count.applyAsLong(Count.RETRIED),
              count.applyAsLong(Count.DIED)));
    }
    return minutes;
  }
}
