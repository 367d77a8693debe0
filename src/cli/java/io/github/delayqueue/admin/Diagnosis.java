package io.github.delayqueue.admin;

import io.github.delayqueue.QueueStats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says in plain words why a queue is behind. */
public final class Diagnosis {
  /** A running consumer looks once a second by default, so this long a silence means something. */
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** Stale reports are worth a word from this count and this share on, within so many minutes. */
  static final int MINUTES = 10;

  private static final int MANY_STALE = 100;
  private static final int MANY_STALE_PERCENT = 10;

  /**
   * One thing that the tool has seen.
   *
   * @param code for scripts
   * @param forTerminal what only a terminal adds to the finding: a command or the last error
   */
  public record Reason(String code, String finding, String forTerminal) {
    public String text() {
      return forTerminal.isEmpty() ? finding : finding + " " + forTerminal;
    }

    /** Some reasons only explain what is meant to happen, or concern the producers. */
    public boolean isBehind() {
      return !code.equals("lingering") && !code.equals("stale-reports");
    }
  }

  private final QueueStats stats;
  private final Overview overview;
  private final Reports reports;
  private final List<Reason> reasons = new ArrayList<>();

  Diagnosis(QueueStats stats, Overview overview, Reports reports, Duration stuckAfter) {
    this.stats = stats;
    this.overview = overview;
    this.reports = reports;
    findWhatStopsIt();
    if (reasons.isEmpty()) {
      findLinger();
    }
    boolean isStopped = !reasons.isEmpty();
    findFailures();
    boolean onlyProbes = findOpenBreakers();
    findStuckHandlers(stuckAfter, isStopped);
    if (!isStopped && !onlyProbes) {
      findMissingConsumers();
    }
    findMissingWorkers();
    findStaleReports();
  }

  /** The list is empty if nothing is wrong. */
  public List<Reason> reasons() {
    return reasons;
  }

  /** The workers that these reasons rest on. */
  public List<WorkerReport> workers() {
    return reports.workers();
  }

  private void findWhatStopsIt() {
    if (stats.isPaused()) {
      add(
          "paused",
          "The queue is paused, so nothing is handed out.",
          "The command \"resume\" ends the pause.");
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
          "Every due id waits for a limit of its group, so more consumers would not help.",
          "The command \"groups\" shows which.");
    }
  }

  /** A worker with no linger would take the due ids, so the shortest one counts. */
  private void findLinger() {
    Duration linger =
        workers().stream()
            .map(WorkerReport::linger)
            .min(Comparator.naturalOrder())
            .orElse(Duration.ZERO);
    if (hasDueIds()
        && !linger.isZero()
        && stats.overdue().compareTo(linger.plusSeconds(1)) <= 0
        && workers().stream().anyMatch(worker -> worker.busy() < worker.threads())) {
      add(
          "lingering",
          "The workers let due ids wait for up to "
              + Words.duration(linger)
              + " to fill a batch, as their linger setting says. The oldest has waited "
              + Words.duration(stats.overdue())
              + ".");
    }
  }

  /** Returns whether every worker claims only probes, and so may be silent for long. */
  private boolean findOpenBreakers() {
    List<WorkerReport> open = workers().stream().filter(WorkerReport::isBreakerOpen).toList();
    boolean probes = open.stream().noneMatch(WorkerReport::isTaskWorker);
    if (!open.isEmpty()) {
      add(
          "breaker-open",
          "The circuit breaker is open in "
              + Words.number(open.size())
              + " of "
              + Words.count(workers().size(), "worker")
              + ", because several calls in a row have failed."
              + (probes ? " Such a worker tries one id now and then, until one succeeds." : ""));
    }
    return probes && !open.isEmpty() && open.size() == workers().size();
  }

  /** A batch since the end of the last worker shows a consumer that does not report itself. */
  private void findMissingWorkers() {
    Instant until = reports.workersUntil().orElse(null);
    if (until == null || !workers().isEmpty()) {
      return;
    }
    Duration since = Duration.between(until, overview.now());
    // The second allows for the clocks of two nodes.
    if (overview
        .sinceLastBatch()
        .filter(age -> age.plusSeconds(1).compareTo(since) < 0)
        .isEmpty()) {
      add(
          "no-worker",
          "No worker is running"
              + (since.toSeconds() > 0 ? ", and none has for " + Words.duration(since) : "")
              + ". Only a consumer that does not report itself could take the ids.");
    }
  }

  private void findStaleReports() {
    long stale = reports.sum(Minute::stale);
    long all = stale + reports.sum(Minute::added) + reports.sum(Minute::merged);
    if (stale >= MANY_STALE && 100 * stale >= MANY_STALE_PERCENT * all) {
      add(
          "stale-reports",
          "Many reports are dropped as stale: "
              + Words.number(stale)
              + " of "
              + Words.number(all)
              + " in the last "
              + MINUTES
              + " minutes. If an id has a version from the future, the command \"forget-version\" frees it.");
    }
  }

  private void findFailures() {
    if (!stats.failingFor().isZero()) {
      add(
          "failing",
          "The handlers are failing: every attempt has failed for "
              + Words.duration(stats.failingFor())
              + ".",
          "The last error is: " + stats.lastError().orElse("unknown"));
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
              + (workers().isEmpty()
                  ? ""
                  : " Workers reported themselves a moment ago, so they have just ended, cannot claim, or use an offset.")
              + (stats.failingFor().isZero() || !workers().isEmpty()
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

  private void add(String code, String finding) {
    add(code, finding, "");
  }

  private void add(String code, String finding, String forTerminal) {
    reasons.add(new Reason(code, finding, forTerminal));
  }
}
