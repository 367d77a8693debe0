package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Move;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "move",
    description = {
      "Move a queue's contents to another queue, once producers write to that one.",
      "It pauses both, waits for FROM's leases, moves ids, dead letters and remembered versions, and resumes TO. If it is interrupted, run it again."
    })
final class MoveCommand implements Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "FROM",
      description = "The old queue, which stays paused and empty.")
  String fromName = "";

  @Parameters(
      index = "1",
      paramLabel = "TO",
      description = "The new queue, which is created if it is missing.")
  String toName = "";

  @Mixin TargetOptions target = new TargetOptions();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "The longest wait for FROM's leases. The default is 10m.")
  Duration timeout = Duration.ofMinutes(10);

  @Override
  public void run(Context context) throws InterruptedException {
    if (fromName.equals(toName)) {
      throw Failure.badInput("FROM and TO must be different queues.");
    }
    Checks.notNegative(timeout, "--timeout");
    try (StoredQueue from = context.open(fromName);
        StoredQueue to =
            context
                .catalog()
                .openForWriting(
                    toName, target.find(toName, context).orElse(target.ofNewQueue(from.kind())))) {
      Move move = new Move(from, to, timeout);
      QueueStats stats = from.api().stats();
      context.confirm(
          "This will pause "
              + from
              + " and "
              + to
              + " ("
              + (context.catalog().shapeOf(toName).isEmpty() ? "new, " : "")
              + Words.count(to.shardCount(), "shard")
              + (to.kind().equals(from.kind()) ? "" : ", " + to.kind().describe())
              + "), move "
              + Words.count(stats.pending(), "pending id")
              + " and "
              + Words.count(stats.dead(), "dead letter")
              + " from the first to the second, and resume the second.");
      Move.Result result;
      try {
        result = move.run();
      } catch (DelayQueueException | Failure | IllegalArgumentException e) {
        throw Errors.explainAfterWrites(e)
            .followedBy(
                "The move is not complete, and both queues may still be paused. Nothing is lost. Run the same command again.");
      }
      report(result, from, to, context);
    }
  }

  private void report(Move.Result result, StoredQueue from, StoredQueue to, Context context) {
    long letters = result.letters().stored();
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "Moved "
            + Words.count(result.ids().stored(), "id")
            + ", "
            + Words.count(letters, "dead letter")
            + " and "
            + Words.count(result.versions().added(), "remembered version")
            + ".");
    sentences.addAll(ImportCommand.remarksOn(result.ids()));
    sentences.add("Resumed " + to + ", and left " + from + " paused and empty.");
    Json json = new Json().with("from", fromName).with("to", toName).withTally(result.ids());
    context.result(
        json.with("deadLetters", letters).with("rememberedVersions", result.versions().added()),
        sentences);
  }
}
