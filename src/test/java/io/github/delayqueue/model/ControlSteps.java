package io.github.delayqueue.model;

import io.github.delayqueue.DeadLetters;
import io.github.delayqueue.cli.Backup;
import java.util.List;

/** What an application or an operator does to ids that are in the queue, and what time does. */
final class ControlSteps {
  private ControlSteps() {}

  static void advance(Trial trial, Dice dice) {
    trial.model.advance(dice.oneOf(10, 10, 20, 30, 40, 50, 60, 100));
  }

  static void reschedule(Trial trial, Dice dice) {
    String id = trial.id(dice);
    Trial.View view = trial.view(dice);
    long delay = dice.oneOf(-20, 0, 20, 50, 90);
    long time = trial.model.now + delay;
    trial.called(
        view + "reschedule " + id + " to " + time,
        (dice.oneIn(2) && delay >= 0)
            ? view.queue().reschedule(id, Minutes.duration(delay))
            : view.queue().reschedule(id, Minutes.instant(time)),
        new ControlRules(trial.model).reschedule(id, time));
  }

  static void runNow(Trial trial, Dice dice) {
    String id = trial.id(dice);
    Trial.View view = trial.view(dice);
    trial.called(
        view + "runNow " + id,
        view.queue().runNow(id),
        new ControlRules(trial.model).runNow(id, view.cutoff()));
  }

  static void forgetVersion(Trial trial, Dice dice) {
    String id = trial.id(dice);
    trial.called(
        "forgetVersion " + id,
        trial.queue.forgetVersion(id),
        new ControlRules(trial.model).forgetVersion(id));
  }

  static void remove(Trial trial, Dice dice) {
    String id = trial.id(dice);
    trial.called(
        "remove " + id, trial.queue.remove(id), new ControlRules(trial.model).remove(id) ? 1 : 0);
  }

  static void cancel(Trial trial, Dice dice) {
    String id = trial.id(dice);
    trial.called("cancel " + id, trial.queue.cancel(id), new ControlRules(trial.model).cancel(id));
  }

  static void clear(Trial trial, Dice dice) {
    Trial.View view = trial.view(dice);
    trial.called(view + "clear", view.queue().clear(), new ControlRules(trial.model).clear());
  }

  static void redrive(Trial trial, Dice dice) {
    Trial.View view = trial.view(dice);
    DeadLetters letters = view.queue().deadLetters();
    boolean takesAll = dice.oneIn(2);
    List<String> ids = takesAll ? trial.setup.ids() : List.of(trial.id(dice));
    trial.called(
        view + "redrive " + (takesAll ? "all" : ids),
        takesAll ? letters.redriveAll() : letters.redrive(ids),
        new LetterRules(trial.model).redrive(ids, view.cutoff()));
  }

  /** Whoever held an id before has lost it afterwards. */
  static void exportAndImport(Trial trial, Dice dice) {
    if (!trial.model.hasRun() && !trial.model.hasLetter()) {
      return; // The queue may not exist yet.
    }
    Backup backup = Backup.of(trial.queue.name());
    trial.log("export, delete and import");
    backup.lines().lines().forEach(line -> trial.log("  " + line));
    trial.queue.delete();
    // Only the time keeps the tokens of the new queue above those of the old one.
    trial.model.advance(10);
    backup.importInto(trial.queue.name(), trial.setup.shards());
    new ExportRules(trial.model).exportAndImport(backup.ids());
  }

  static void purge(Trial trial, Dice dice) {
    DeadLetters letters = trial.queue.deadLetters();
    boolean takesAll = dice.oneIn(2);
    List<String> ids = takesAll ? trial.setup.ids() : List.of(trial.id(dice));
    trial.called(
        "purge " + (takesAll ? "all" : ids),
        takesAll ? letters.purgeAll() : letters.purge(ids),
        new LetterRules(trial.model).purge(ids));
  }
}
