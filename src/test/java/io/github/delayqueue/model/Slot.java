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

  /** The message with the newest payload that is not yet acked. */
  Optional<Seen> latest() {
    Entry held = attempt == null || attempt.removed ? null : attempt.run;
    if (held == null || (pending != null && pending.content.covers(held.content))) {
      return Optional.ofNullable(pending).map(Entry::seen);
    }
    Content newest = pending == null ? held.content : pending.content.mergedWith(held.content);
    return Optional.of(held.seen().withPayload(newest.payload()));
  }
}
