package io.github.delayqueue.cli;

import io.github.delayqueue.internal.base.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes dead letters by id, by error, or all. */
abstract class LetterCommand extends QueueCommand {
  @Parameters(index = "1..*", paramLabel = "ID", description = "The ids whose letters to take.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--error",
      paramLabel = "TEXT",
      description = "Only letters whose error contains this text.")
  @Nullable String error;

  @Option(names = "--all", description = "Every letter.")
  boolean all;

  private final String verb;
  private final String pastTense;
  private final String effect;
  private final BiFunction<Shard, List<StoredLetter>, String> take;

  private LetterCommand(
      String verb,
      String pastTense,
      String effect,
      BiFunction<Shard, List<StoredLetter>, String> take) {
    this.verb = verb;
    this.pastTense = pastTense;
    this.effect = effect;
    this.take = take;
  }

  @Command(
      name = "redrive",
      description = "Make the ids of dead letters due now: by id, by error, or all.")
  static final class Redrive extends LetterCommand {
    Redrive() {
      super("redrive", "Redrove", "Their ids become due now.", Shard::redrive);
    }
  }

  @Command(name = "purge", description = "Delete dead letters: by id, by error, or all.")
  static final class Purge extends LetterCommand {
    Purge() {
      super("purge", "Purged", "This cannot be undone.", Shard::purge);
    }
  }

  @Override
  final void run(StoredQueue queue, Context context) {
    if (all == (!ids.isEmpty() || error != null)) {
      throw Failure.badInput(
          all ? "--all cannot be used with ids or --error." : "Give ids, --error TEXT or --all.");
    } else if (error != null && error.isBlank()) {
      throw Failure.badInput("--error needs some text. For every letter, use --all.");
    }
    LetterSelection letters = new LetterSelection(queue, Checks.distinctIds(ids), error);
    long dead = queue.api.stats().dead();
    long count =
        all
            ? dead
            : letters.forEachPage(
                context.progress("Counting dead letters", dead), (shard, page) -> {});
    if (count == 0 && !all) {
      throw Failure.notFound("No dead letter of " + queue + " matches.");
    }
    Tally tally = new Tally();
    if (count > 0) {
      context.confirm(
          "This will "
              + verb
              + " "
              + Words.count(count, "dead letter")
              + " of "
              + queue
              + ". "
              + effect);
      letters.forEachPage(
          context.progress("Going through dead letters", dead),
          (shard, page) -> tally.add(take.apply(shard, page)));
    }
    List<String> sentences = new ArrayList<>();
    sentences.add(pastTense + " " + Words.count(tally.taken(), "dead letter") + ".");
    if (tally.kept() > 0) {
      sentences.add(
          "Kept "
              + Words.count(tally.kept(), "dead letter")
              + " of a series whose id has another attempt. Try again when that has ended.");
    }
    context.result(json().with("letters", tally.taken()).with("kept", tally.kept()), sentences);
  }
}
