package io.github.delayqueue.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What is left after an export and an import into an empty queue: cli.md. */
final class ExportRules {
  private final Model model;

  ExportRules(Model model) {
    this.model = model;
  }

  /** The order of the ids in the file shows only in which attempt begins to wait first. */
  void exportAndImport(List<String> order) {
    List<Slot> slots = new ArrayList<>(model.slots());
    slots.sort(Comparator.comparingInt(slot -> order.indexOf(slot.id)));
    model.groups().ifPresent(GroupRules::forgetTurns);
    for (Slot slot : slots) {
      slot.rememberedVersion = Content.NO_VERSION;
      model.metIf(slot.hasNextRun(), Case.EXPORT_OF_NEXT_RUN);
      model.metIf(slot.stoppedBy != null, Case.EXPORT_OF_STOPPED_SERIES);
      if (slot.pending != null) {
        keepWhatIsExported(slot.pending);
      }
      Attempt attempt = slot.attempt;
      slot.attempt = null;
      if (attempt != null && !attempt.removed) {
        importAttempt(slot, attempt);
      }
    }
  }

  private void importAttempt(Slot slot, Attempt attempt) {
    Entry run = attempt.run;
    model.metIf(attempt.waits && !attempt.isExtra(), Case.EXPORT_OF_WAITING_ATTEMPT);
    model.metIf(!attempt.waits && run.role == Entry.Role.MARKED, Case.EXPORT_OF_HELD_MARKED_RUN);
    keepWhatIsExported(run);
    run.hadAttempt |= slot.pending != null;
    if (model.setup.counts()) {
      model.metIf(!attempt.waits, Case.EXPORT_OF_HELD_FROZEN_ATTEMPT);
      model.metIf(slot.pending != null, Case.EXPORT_OF_FROZEN_ATTEMPT_AND_FOLLOW_UP);
      model.startWaiting(run);
    } else if (model.metIf(attempt.isExtra(), Case.EXPORT_OF_EXTRA_RUN)) {
      model.startWaiting(run);
    } else if (slot.pending == null) {
      slot.pending = run;
    } else if (slot.isDueBy(run.due)) {
      slot.replaceFollowUp(run);
    } else {
      slot.pending.timeWasChosen = true;
      model.startWaiting(run);
    }
  }

  private static void keepWhatIsExported(Entry run) {
    run.restartLimit = null;
    run.cameBack = run.triedAt != null;
  }
}
