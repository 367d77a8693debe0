package io.github.delayqueue.model;

/** The calls that move or remove an id from outside: lifecycle.md, and "Extra runs" in tasks.md. */
final class ControlRules {
  private final Model model;

  ControlRules(Model model) {
    this.model = model;
  }

  boolean reschedule(String id, long time) {
    Slot slot = model.slot(id);
    if (slot.pending == null) {
      return false;
    }
    model.metIf(slot.hasNextRun(), Case.NEXT_RUN_RESCHEDULED);
    model.metIf(
        slot.hasWaitingAttempt() && time < slot.attempt.run.due, Case.WAITING_ATTEMPT_RESCHEDULED);
    slot.pending.moveTo(time);
    slot.pending.timeWasChosen = true;
    slot.bringWaitingAttemptForward(time);
    return true;
  }

  boolean runNow(String id, long cutoff) {
    Slot slot = model.slot(id);
    Attempt attempt = slot.attempt;
    boolean seriesIsRunning =
        attempt != null
            && (slot.hasNextRun() || (attempt.run.role == Entry.Role.MARKED && !attempt.removed));
    if (model.metIf(slot.hasWaitingAttempt(), Case.RUN_NOW_FINDS_WAITING_ATTEMPT)) {
      slot.bringWaitingAttemptForward(cutoff);
      if (slot.pending != null && !seriesIsRunning) {
        makeDue(slot, cutoff);
      }
    } else if (slot.pending == null
        || model.metIf(seriesIsRunning, Case.RUN_NOW_REFUSED_DURING_RUN)) {
      return false;
    } else if (slot.hasNextRun()) {
      model.metIf(!slot.isDueBy(cutoff), Case.RUN_NOW_MAKES_EXTRA_RUN);
      addExtraRun(slot, slot.pending.content, cutoff);
    } else {
      model.metIf(slot.pending.cameBack && !slot.isDueBy(cutoff), Case.RUN_NOW_ENDS_BACKOFF);
      makeDue(slot, cutoff);
    }
    return true;
  }

  boolean forgetVersion(String id) {
    Slot slot = model.slot(id);
    boolean wasRemembered =
        model.metIf(
            model.rememberedVersion(slot) != Content.NO_VERSION, Case.FORGET_REMEMBERED_VERSION);
    slot.rememberedVersion = Content.NO_VERSION;
    boolean wasPending =
        model.metIf(slot.pending != null && dropVersion(slot.pending), Case.FORGET_PENDING_VERSION);
    boolean wasInFlight =
        model.metIf(
            slot.attempt != null && dropVersion(slot.attempt.run), Case.FORGET_VERSION_IN_FLIGHT);
    return wasRemembered || wasPending || wasInFlight;
  }

  private static boolean dropVersion(Entry run) {
    Content before = run.content;
    run.content = new Content(before.payload(), Content.NO_VERSION, before.sums());
    return before.hasVersion();
  }

  private void makeDue(Slot slot, long cutoff) {
    if (!slot.isDueBy(cutoff)) {
      reschedule(slot.id, cutoff);
    }
  }

  /** The id must have no attempt. */
  void addExtraRun(Slot slot, Content content, long cutoff) {
    if (model.metIf(slot.isDueBy(cutoff), Case.EXTRA_RUN_MERGES_AT_ONCE)) {
      slot.absorb(content);
    } else {
      Entry run = new Entry(slot.id, content, cutoff);
      run.role = Entry.Role.EXTRA;
      model.startWaiting(run);
    }
  }

  /** What a flush does before it handles anything. */
  void makeAllDue(long cutoff) {
    for (Slot slot : model.slots()) {
      slot.bringWaitingAttemptForward(cutoff);
      if (slot.pending != null && !slot.isDueBy(cutoff)) {
        model.metIf(slot.hasNextRun(), Case.NEXT_RUN_FLUSHED);
        slot.pending.due = cutoff;
      }
    }
  }

  /** Returns whether there was anything to remove. */
  boolean remove(String id) {
    Slot slot = model.slot(id);
    boolean found = slot.pending != null || (slot.attempt != null && !slot.attempt.removed);
    model.metIf(slot.stoppedBy != null, Case.STOPPED_SERIES_REMOVED);
    slot.pending = null;
    slot.stoppedBy = null;
    if (model.metIf(slot.hasWaitingAttempt(), Case.WAITING_ATTEMPT_REMOVED)) {
      slot.attempt = null;
    } else if (slot.isHeld()) {
      slot.attempt.removed = true;
    }
    return found;
  }

  boolean cancel(String id) {
    return remove(id) && !model.slot(id).isHeld();
  }

  long clear() {
    int pending = model.countedAsPending().size();
    model.setup.ids().forEach(this::remove);
    return pending;
  }
}
