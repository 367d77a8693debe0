package io.github.delayqueue.web;

import io.github.delayqueue.QueueStats;
import io.github.delayqueue.admin.Diagnosis;
import java.util.Comparator;
import java.util.List;

/** A queue's state in one word. Of several, the one that comes first here is shown. */
enum State {
  UNREADABLE("Unreadable", "bad"),
  PAUSED("Paused", "warn"),
  FAILING("Failing", "bad"),
  UNATTENDED("Unattended", "bad"),
  STUCK("Stuck", "bad"),
  LOCKED("Locked", "warn"),
  LIMITED("Limited", "adds"),
  BEHIND("Behind", "warn"),
  HEALTHY("Healthy", "good"),
  EMPTY("Empty", "calm");

  final String word;

  /** A class of the style sheet. */
  final String tone;

  State(String word, String tone) {
    this.word = word;
    this.tone = tone;
  }

  static State of(QueueStats stats, List<Diagnosis.Reason> reasons) {
    return reasons.stream()
        .filter(Diagnosis.Reason::isBehind)
        .map(State::of)
        .min(Comparator.naturalOrder())
        .orElse(stats.pending() + stats.inFlight() == 0 ? EMPTY : HEALTHY);
  }

  private static State of(Diagnosis.Reason reason) {
    return switch (reason.code()) {
      case "paused" -> PAUSED;
      case "failing", "breaker-open" -> FAILING;
      case "no-worker", "no-consumer" -> UNATTENDED;
      case "stuck" -> STUCK;
      case "locked" -> LOCKED;
      case "rate-limited", "group-limited" -> LIMITED;
      default -> BEHIND;
    };
  }
}
