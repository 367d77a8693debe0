package io.github.delayqueue.web;

import io.github.delayqueue.QueueStats;
import io.github.delayqueue.admin.Diagnosis;
import io.github.delayqueue.admin.Overview;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the list and every page of a queue say about it.
 *
 * @param reasons why it is behind
 * @param remarks what else is worth knowing
 */
record QueueSummary(
    String name,
    Url url,
    String kind,
    boolean hasGroups,
    QueueStats stats,
    Overview overview,
    State state,
    List<String> reasons,
    List<String> remarks,
    @Nullable String lastError) {
  private static final Duration STUCK_AFTER = Duration.ofMinutes(1);

  /** A busy queue has a few failures in a row now and then, and its state must not flicker. */
  private static final Duration FAILING_AFTER = Duration.ofSeconds(5);

  static QueueSummary of(StoredQueue queue, Privacy privacy) {
    QueueStats stats = queue.api().stats();
    Overview overview = queue.overview();
    boolean hasJustFailed = stats.failingFor().compareTo(FAILING_AFTER) < 0;
    List<Diagnosis.Reason> found =
        queue.diagnose(stats, overview, STUCK_AFTER).reasons().stream()
            .filter(reason -> !(hasJustFailed && reason.code().equals("failing")))
            .toList();
    return new QueueSummary(
        Texts.of(queue.name()),
        Url.of("queue", queue.name()),
        kindOf(queue),
        queue.kind().hasGroups(),
        stats,
        overview,
        State.of(stats, found),
        textsOf(found, true),
        textsOf(found, false),
        stats.lastError().map(privacy::error).orElse(null));
  }

  Url pauseOrResume() {
    return Action.confirm(stats.isPaused() ? "resume" : "pause", url);
  }

  boolean hasDue() {
    return stats.due() > 0;
  }

  boolean hasInFlight() {
    return stats.inFlight() > 0;
  }

  boolean hasDead() {
    return stats.dead() > 0;
  }

  /** For how long the oldest due id has waited, if that is worth a word. */
  @Nullable Duration overdue() {
    return stats.overdue().toSeconds() == 0 ? null : stats.overdue();
  }

  private static String kindOf(StoredQueue queue) {
    String kind = queue.kind().hasCounters() ? "Counters" : "Ordinary";
    Character separator = queue.kind().separator();
    return (separator == null ? kind : "Grouped by \"" + Texts.of(separator.toString()) + "\"")
        + (queue.shardCount() == 1 ? "" : ", " + Words.count(queue.shardCount(), "shard"));
  }

  /** The last error has its own place, where it can be hidden. A reader may have no commands. */
  private static List<String> textsOf(List<Diagnosis.Reason> reasons, boolean isBehind) {
    return reasons.stream()
        .filter(reason -> reason.isBehind() == isBehind)
        .map(Diagnosis.Reason::finding)
        .toList();
  }
}
