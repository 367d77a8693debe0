package io.github.delayqueue.model;

import java.util.Comparator;
import java.util.List;

/** Dead letters: "Redriving" in lifecycle.md, and "Redriving a run" in tasks.md. */
final class LetterRules {
  private final Model model;

  LetterRules(Model model) {
    this.model = model;
  }

  long purge(List<String> ids) {
    long count = 0;
    for (String id : ids) {
      Slot slot = model.slot(id);
      count += slot.letters.size();
      slot.letters.clear();
      slot.stoppedBy = null;
    }
    return count;
  }

  long redrive(List<String> ids, long cutoff) {
    long count = 0;
    // The order of the ids shows only in which extra run begins to wait first.
    for (String id : ids.stream().sorted(Comparator.reverseOrder()).toList()) {
      Slot slot = model.slot(id);
      for (int i = slot.letters.size() - 1; i >= 0; i--) {
        Letter letter = slot.letters.get(i);
        if (redrive(slot, letter, cutoff)) {
          slot.letters.remove(i);
          slot.stoppedBy = letter.equals(slot.stoppedBy) ? null : slot.stoppedBy;
          count++;
        }
      }
    }
    return count;
  }

  /** Returns false if the letter stays. */
  private boolean redrive(Slot slot, Letter letter, long cutoff) {
    if (model.setup.counts()) {
      return redriveIncrements(slot, letter, cutoff);
    }
    boolean ofSeries = letter.ofSeries || slot.hasNextRun();
    if (model.metIf(isStale(slot, letter, ofSeries), Case.REDRIVE_STALE_BY_REMEMBERED_VERSION)) {
      return true;
    }
    slot.bringWaitingAttemptForward(cutoff);
    if (model.metIf(resumes(slot, letter), Case.SERIES_RESUMES)) {
      slot.pending = new Entry(slot.id, letter.content, Math.min(letter.firstDue, cutoff));
      slot.pending.role = Entry.Role.MARKED;
    } else if (doesTheWork(slot.attempt, letter, ofSeries)) {
      model.met(Case.REDRIVE_COVERED_BY_ATTEMPT);
    } else if (!ofSeries) {
      makePending(slot, letter.content, cutoff);
    } else if (model.metIf(slot.attempt != null, Case.REDRIVE_LEAVES_LETTER)) {
      return false;
    } else {
      model.met(Case.REDRIVE_MAKES_EXTRA_RUN);
      new ControlRules(model).addExtraRun(slot, letter.content, cutoff);
    }
    return true;
  }

  /** "Dead letters" in counters.md. No attempt does the work of a letter that has increments. */
  private boolean redriveIncrements(Slot slot, Letter letter, long cutoff) {
    Content content = letter.content;
    if (model.metIf(!slot.pendingSums().plus(content.sums()).fits(), Case.REDRIVE_DOES_NOT_FIT)) {
      return false;
    }
    model.metIf(slot.hasWaitingAttempt(), Case.REDRIVE_BESIDE_FROZEN_ATTEMPT);
    slot.bringWaitingAttemptForward(cutoff);
    Attempt attempt = slot.attempt;
    boolean isOutdated =
        attempt != null && !attempt.removed && attempt.run.content.payload() != null;
    model.metIf(isOutdated && content.payload() != null, Case.REDRIVE_LOSES_PAYLOAD);
    makePending(slot, isOutdated ? content.withPayload(null) : content, cutoff);
    return true;
  }

  private boolean isStale(Slot slot, Letter letter, boolean ofSeries) {
    long remembered = model.rememberedVersion(slot);
    long version = letter.content.version();
    return letter.content.hasVersion() && (ofSeries ? remembered > version : remembered >= version);
  }

  private static boolean resumes(Slot slot, Letter letter) {
    return letter.equals(slot.stoppedBy)
        && slot.pending == null
        && (slot.attempt == null || slot.attempt.isExtra());
  }

  private static boolean doesTheWork(Attempt attempt, Letter letter, boolean ofSeries) {
    return attempt != null
        && !attempt.removed
        && (ofSeries || !attempt.isExtra())
        && attempt.run.content.covers(letter.content);
  }

  private void makePending(Slot slot, Content content, long cutoff) {
    if (model.metIf(slot.pending != null, Case.REDRIVE_MERGES_WITH_PENDING)) {
      slot.absorb(content);
      slot.pending.moveTo(Math.min(cutoff, slot.pending.due));
    } else {
      slot.pending = new Entry(slot.id, content, cutoff);
    }
  }
}
