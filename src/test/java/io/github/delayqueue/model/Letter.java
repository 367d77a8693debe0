package io.github.delayqueue.model;

/** A dead letter. Two deaths can look alike, so letters are compared by identity. */
final class Letter {
  final Content content;
  final int attempts;
  final long firstDue;
  final long diedAt;
  final String error;
  final boolean ofSeries;

  Letter(Entry run, long diedAt, String error, boolean ofSeries) {
    content = run.content;
    attempts = run.attemptsUsed + 1;
    firstDue = run.firstDue();
    this.diedAt = diedAt;
    this.error = error;
    this.ofSeries = ofSeries;
  }
}
