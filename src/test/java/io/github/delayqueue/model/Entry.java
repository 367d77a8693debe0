package io.github.delayqueue.model;

/** One run of an id, whether it is pending or belongs to an {@link Attempt}. */
final class Entry {
  enum Role {
    ORDINARY,
    /** A regular run with the mark of a series. */
    MARKED,
    EXTRA
  }

  final String id;
  Content content;
  long due;
  Role role = Role.ORDINARY;
  int attemptsUsed;

  /** The due time at which it was first tried, or null if it has not been. */
  Long triedAt;

  /** Whether an attempt gave it its time, which an add must then not bring forward. */
  boolean cameBack;

  /** Whether an attempt of it has ended, if only by a release. */
  boolean hadAttempt;

  boolean timeWasChosen;

  /** The latest time to which an add may restart its delay, or null before such an add. */
  Long restartLimit;

  /** On a counter queue, the sequence that its first claim showed. Before that it is 0. */
  long sequence;

  Entry(String id, Content content, long due) {
    this.id = id;
    this.content = content;
    this.due = due;
  }

  long firstDue() {
    return triedAt == null ? due : triedAt;
  }

  boolean isNextRun() {
    return role == Role.MARKED && !hadAttempt;
  }

  void moveTo(long time) {
    due = time;
    restartLimit = null;
  }

  /** As its next or current attempt shows it. */
  Seen seen() {
    return new Seen(
        id, content, Minutes.instant(due), attemptsUsed + 1, Minutes.instant(firstDue()));
  }
}
