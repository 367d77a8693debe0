package io.github.delayqueue.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that the queue knows about one id. What it does not have is null. */
final class Slot {
  final String id;
  Entry pending;
  Attempt attempt;

  /** Oldest first. */
  final List<Letter> letters = new ArrayList<>();

  /** The letter whose redrive resumes the series. */
  Letter stoppedBy;

  /** The highest sequence that has been handed out. */
  long lastSequence;

  long rememberedVersion = Content.NO_VERSION;
  long rememberedUntil = Long.MIN_VALUE;

  Slot(String id) {
    this.id = id;
  }

  boolean isHeld() {
    return attempt != null && !attempt.waits;
  }

  boolean hasWaitingAttempt() {
    return attempt != null && attempt.waits;
  }

  boolean hasWaitingExtraRun() {
    return hasWaitingAttempt() && attempt.isExtra();
  }

  boolean hasNextRun() {
    return pending != null && pending.isNextRun();
  }

  Sums pendingSums() {
    return pending == null ? Sums.NONE : pending.content.sums();
  }

  boolean isDueBy(long time) {
    return pending != null && pending.due <= time;
  }

  void bringWaitingAttemptForward(long time) {
    if (hasWaitingAttempt()) {
      attempt.run.due = Math.min(attempt.run.due, time);
    }
  }

  /** The pending entry takes in an older run or letter, and keeps everything but its content. */
  void absorb(Content older) {
    pending.content = pending.content.mergedWith(older);
  }

  /** A run that comes back takes in its follow-up, and keeps everything but its content. */
  void replaceFollowUp(Entry run) {
    run.content = pending.content.mergedWith(run.content);
    pending = run;
  }

  /** The message with the newest payload, and the sum of all increments, that are not yet acked. */
  Optional<Seen> latest(Setup setup) {
    Entry held = attempt == null || attempt.removed ? null : attempt.run;
    if (held == null || pending == null) {
      return Optional.ofNullable(held == null ? pending : held).map(Entry::seen);
    }
    Content both = pending.content.mergedWith(held.content);
    // No follow-up does the work of a frozen attempt.
    Entry shown = !setup.counts() && pending.content.covers(held.content) ? pending : held;
    return Optional.of(
        shown.seen().with(shown.content.withPayload(both.payload()).withSums(both.sums())));
  }
}
