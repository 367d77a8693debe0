package io.github.delayqueue.admin;

import io.github.delayqueue.QueueStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says in plain words why a queue is behind. */
public final class Diagnosis {
  /** A running consumer looks once a second by default, so this long a silence means something. */
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** The code is for scripts. */
  public record Reason(String code, String text) {}

  private final QueueStats stats;
  private final Overview overview;
  private final List<Reason> reasons = new ArrayList<>();

  private Diagnosis(QueueStats stats, Overview overview) {
    this.stats = stats;
    this.overview = overview;
  }

  /** The list is empty if nothing is wrong. */
  public static List<Reason> of(QueueStats stats, Overview overview, Duration stuckAfter) {
    Diagnosis diagnosis = new Diagnosis(stats, overview);
    diagnosis.findWhatStopsIt();
    boolean isStopped = !diagnosis.reasons.isEmpty();
    diagnosis.findFailures();
    diagnosis.findStuckHandlers(stuckAfter, isStopped);
    if (!isStopped) {
      diagnosis.findMissingConsumers();
    }
    return diagnosis.reasons;
  }

  private void findWhatStopsIt() {
    if (stats.isPaused()) {
      add(
          "paused",
          "The queue is paused, so nothing is handed out. The command \"resume\" ends the pause.");
    }
    overview
        .lockedFor()
        .ifPresent(
            left ->
                add(
                    "locked",
                    "The queue is locked, so nothing is handed out. Unless its holder extends it, the lock expires in "
                        + Words.duration(left)
                        + "."));
    if (hasDueIds() && isRecent(overview.sinceLimited())) {
      add(
          "rate-limited",
          "The queue is rate-limited: its consumers take ids as fast as their rateLimit setting allows.");
    }
    if (overview.waitsForGroupLimits()) {
      add(
          "group-limited",
          "Every due id waits for a limit of its group, so more consumers would not help. The command \"groups\" shows which.");
    }
  }

  private void findFailures() {
    if (!stats.failingFor().isZero()) {
      add(
          "failing",
          "The handlers are failing: every attempt has failed for "
              + Words.duration(stats.failingFor())
              + ". The last error is: "
              + stats.lastError().orElse("unknown"));
    }
  }

  /** A handler is suspect if it is very slow, or if due ids wait while no batch is taken. */
  private void findStuckHandlers(Duration stuckAfter, boolean isStopped) {
    boolean blocksOthers = !isStopped && hasDueIds() && !isRecent(overview.sinceLastBatch());
    if (overview.hasLiveLeases()
        && (blocksOthers || stats.oldestInFlight().compareTo(stuckAfter) >= 0)) {
      add(
          "stuck",
          "A handler may be stuck: "
              + overview.oldestHolder().map(Holder::describe).orElse("a process")
              + " has held an id for "
              + Words.duration(stats.oldestInFlight())
              + ".");
    }
  }

  private void findMissingConsumers() {
    Optional<Duration> sinceLastBatch = overview.sinceLastBatch();
    Optional<Duration> sinceExpiry = overview.sinceLeaseExpired();
    boolean isWaiting =
        (hasDueIds() && (sinceLastBatch.isEmpty() || stats.overdue().toSeconds() > 0))
            || sinceExpiry.filter(age -> age.toSeconds() > 0).isPresent();
    String limit =
        isRecent(overview.sinceLimitUsed()) ? " The last consumer had a rate limit." : "";
    if (isWaiting && !overview.hasLiveLeases() && !isRecent(sinceLastBatch)) {
      add(
          "no-consumer",
          "There seems to be no consumer: "
              + sinceLastBatch
                  .map(age -> "the last batch was taken " + Words.duration(age) + " ago.")
                  .orElse("no batch has ever been taken.")
              + sinceExpiry
                  .map(
                      age ->
                          " A lease expired "
                              + Words.duration(age)
                              + " ago, and nobody has reclaimed it.")
                  .orElse("")
              + (stats.failingFor().isZero()
                  ? ""
                  : " A worker whose circuit breaker is open also looks like this between its probes."));
    } else if (reasons.isEmpty() && stats.overdue().compareTo(QUIET) > 0) {
      add(
          "slow",
          "Consumers are taking ids, but have not caught up: the oldest due id has waited "
              + Words.duration(stats.overdue())
              + "."
              + limit);
    }
  }

  private boolean hasDueIds() {
    return overview.dueIn(0) > 0;
  }

  private static boolean isRecent(Optional<Duration> age) {
    return age.filter(time -> time.compareTo(QUIET) < 0).isPresent();
  }

  private void add(String code, String text) {
    reasons.add(new Reason(code, text));
  }
}
