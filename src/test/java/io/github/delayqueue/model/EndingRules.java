package io.github.delayqueue.model;

/** The end of an attempt: "An attempt and its follow-up" in lifecycle.md, and tasks.md. */
final class EndingRules {
  private final Model model;

  EndingRules(Model model) {
    this.model = model;
  }

  /** Returns whether the attempt was still held. */
  boolean settle(Attempt attempt, Ending ending, Next next, long cutoff) {
    if (model.metIf(!model.holds(attempt), Case.LOST_LEASE_SETTLED)) {
      return false;
    }
    Entry run = attempt.run;
    Slot slot = model.slot(run.id);
    slot.attempt = null;
    if (ending.kind() == Ending.Kind.ACK) {
      model.remember(slot, run.content);
    }
    if (model.metIf(attempt.removed, Case.REMOVED_ATTEMPT_ENDS)) {
      model.metIf(next.kind() == Next.Kind.AT, Case.SERIES_REMOVED_DURING_RUN);
      return true;
    }
    boolean isLast = model.setup.isLastAttempt(run);
    switch (ending.kind()) {
      case ACK -> goOn(slot, run, next);
      case FAIL -> die(slot, run, ending.errorText(), next);
      case RETRY, RETRY_AFTER -> {
        if (model.metIf(isLast, Case.LAST_ATTEMPT_FAILS)) {
          die(slot, run, ending.errorText(), next);
        } else {
          comeBack(slot, tried(run, 1), cutoff + ending.delay(), cutoff);
        }
      }
      case SNOOZE -> {
        model.metIf(isLast, Case.LAST_ATTEMPT_SNOOZED);
        comeBack(slot, tried(run, 0), cutoff + ending.delay(), cutoff);
      }
      case RELEASE -> comeBack(slot, run, run.due, cutoff);
    }
    return true;
  }

  void reclaimIfExpired(Slot slot, long cutoff) {
    Attempt attempt = slot.attempt;
    if (attempt == null || attempt.expiry > model.now) {
      return;
    }
    slot.attempt = null;
    if (attempt.removed) {
      return;
    }
    if (model.metIf(model.setup.isLastAttempt(attempt.run), Case.LAST_LEASE_EXPIRES)) {
      model.metIf(attempt.nextIfItDies.kind() == Next.Kind.AT, Case.SERIES_GOES_ON_AFTER_EXPIRY);
      die(slot, attempt.run, "the lease expired", attempt.nextIfItDies);
    } else {
      model.met(Case.LEASE_EXPIRES);
      comeBack(slot, tried(attempt.run, 1), attempt.run.due, cutoff);
    }
  }

  private static Entry tried(Entry run, int attempts) {
    run.triedAt = run.firstDue();
    run.attemptsUsed += attempts;
    return run;
  }

  private void die(Slot slot, Entry run, String error, Next next) {
    boolean ofSeries = run.role != Entry.Role.ORDINARY || next.kind() != Next.Kind.NOT_RECURRING;
    Letter letter = new Letter(run, model.now, error, ofSeries);
    slot.letters.add(letter);
    if (model.metIf(run.role == Entry.Role.EXTRA, Case.EXTRA_RUN_DIES)) {
      return;
    }
    model.metIf(next.kind() == Next.Kind.AT, Case.SERIES_GOES_ON_AFTER_DEATH);
    if (model.metIf(next.kind() == Next.Kind.UNKNOWN && slot.pending == null, Case.SERIES_STOPS)) {
      slot.stoppedBy = letter;
    } else {
      goOn(slot, run, next);
    }
  }

  private void goOn(Slot slot, Entry run, Next next) {
    if (run.role == Entry.Role.EXTRA) {
      return;
    }
    boolean isMarked = run.role == Entry.Role.MARKED;
    switch (next.kind()) {
      case NOT_RECURRING -> model.metIf(isMarked, Case.SERIES_ENDED_BY_OTHER_CONSUMER);
      case END -> model.metIf(isMarked, Case.SERIES_ENDED_BY_FUNCTION);
      case AT, UNKNOWN -> {
        if (model.metIf(slot.pending != null, Case.FOLLOW_UP_BECOMES_NEXT_RUN)) {
          slot.absorb(run.content);
        } else {
          slot.pending = new Entry(run.id, run.content, next.time());
        }
        slot.pending.role = Entry.Role.MARKED;
      }
    }
  }

  private void comeBack(Slot slot, Entry run, long due, long cutoff) {
    run.moveTo(due);
    run.cameBack = true;
    run.hadAttempt = true;
    boolean followUpIsDue = slot.isDueBy(Math.max(due, cutoff));
    Entry followUp = slot.pending;
    if (model.setup.counts()) {
      model.metIf(followUp == null, Case.FROZEN_ATTEMPT_WAITS_ALONE);
      model.metIf(followUpIsDue, Case.FROZEN_ATTEMPT_WAITS_BESIDE_DUE_FOLLOW_UP);
      model.startWaiting(run);
    } else if (run.role == Entry.Role.EXTRA) {
      if (model.metIf(followUpIsDue, Case.EXTRA_RUN_MERGES_ON_RETURN)) {
        slot.absorb(run.content);
      } else {
        model.met(Case.EXTRA_RUN_WAITS_AGAIN);
        model.startWaiting(run);
      }
    } else if (followUp == null) {
      slot.pending = run;
    } else if (model.metIf(followUpIsDue, Case.FOLLOW_UP_IS_DUE)) {
      replaceFollowUp(slot, run);
    } else if (model.metIf(model.setup.restartsDelay(), Case.FOLLOW_UP_HAS_RESTARTED)) {
      run.due = followUp.due;
      run.restartLimit = followUp.restartLimit;
      replaceFollowUp(slot, run);
    } else if (model.metIf(followUp.timeWasChosen, Case.FOLLOW_UP_HAS_CHOSEN_TIME)) {
      model.startWaiting(run);
    } else {
      model.met(Case.FOLLOW_UP_HAS_QUEUES_DELAY);
      replaceFollowUp(slot, run);
    }
  }

  private void replaceFollowUp(Slot slot, Entry run) {
    model.metIf(run.role == Entry.Role.MARKED, Case.FOLLOW_UP_MERGES_WITH_MARKED_RUN);
    slot.replaceFollowUp(run);
  }
}
