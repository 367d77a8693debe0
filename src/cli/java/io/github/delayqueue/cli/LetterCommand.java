package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.LetterSelection;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Taken;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.ZSetStore.LetterAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes dead letters by id, by error, by group, or all. */
abstract class LetterCommand extends QueueCommand {
  @Parameters(index = "1..*", paramLabel = "ID", description = "The ids whose letters to take.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--error",
      paramLabel = "TEXT",
      description = "Only letters whose error contains this text.")
  @Nullable String error;

  @Option(names = "--group", paramLabel = "GROUP", description = "Only the letters of this group.")
  @Nullable String group;

  @Option(names = "--all", description = "Every letter.")
  boolean all;

  private final LetterAction action;
  private final String pastTense;
  private final String effect;

  private LetterCommand(LetterAction action, String pastTense, String effect) {
    this.action = action;
    this.pastTense = pastTense;
    this.effect = effect;
  }

  @Command(
      name = "redrive",
      description = "Make the ids of dead letters due now: by id, error or group, or all.")
  static final class Redrive extends LetterCommand {
    Redrive() {
      super(LetterAction.REDRIVE, "Redrove", "Their ids become due now.");
    }
  }

  @Command(name = "purge", description = "Delete dead letters: by id, error or group, or all.")
  static final class Purge extends LetterCommand {
    Purge() {
      super(LetterAction.PURGE, "Purged", "This cannot be undone.");
    }
  }

  @Override
  final void run(StoredQueue queue, Context context) {
    if (all == (!ids.isEmpty() || error != null || group != null)) {
      throw Failure.badInput(
          all
              ? "--all cannot be used with ids or --error, or with --group."
              : "Give ids, --error TEXT or --all. A grouped queue also takes --group GROUP.");
    } else if (error != null && error.isBlank()) {
      throw Failure.badInput("--error needs some text. For every letter, use --all.");
    }
    LetterSelection letters = new LetterSelection(queue, Checks.distinctIds(ids), error, group);
    long count = letters.count();
    if (count == 0 && !all) {
      throw Failure.notFound("No dead letter of " + queue + " matches.");
    }
    Taken taken = new Taken(0, 0);
    if (count > 0) {
      context.confirm(
          "This will "
              + action.name().toLowerCase(Locale.ROOT)
              + " "
              + Words.count(count, "dead letter")
              + " of "
              + queue
              + ". "
              + effect);
      taken = letters.take(action);
    }
    List<String> sentences = new ArrayList<>();
    sentences.add(pastTense + " " + Words.count(taken.letters(), "dead letter") + ".");
    if (taken.kept() > 0) {
      sentences.add(taken.whyKept(queue.kind()));
    }
    context.result(json().with("letters", taken.letters()).with("kept", taken.kept()), sentences);
  }
}
