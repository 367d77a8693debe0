package io.github.delayqueue.cli;

import io.github.delayqueue.QueueStats;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that are one call of the library's API. */
final class ControlCommands {
  private ControlCommands() {}

  @Command(
      name = "pause",
      description = "Stop handing out a queue's ids, in every process. Adds go on.")
  static final class Pause extends QueueCommand {
    @Override
    void run(StoredQueue queue, Context context) {
      queue.api().pause();
      context.result(json().with("paused", true), List.of("Paused " + queue + "."));
    }
  }

  @Command(name = "resume", description = "End a pause.")
  static final class Resume extends QueueCommand {
    @Override
    void run(StoredQueue queue, Context context) {
      queue.api().resume();
      context.result(json().with("paused", false), List.of("Resumed " + queue + "."));
    }
  }

  @Command(
      name = "run",
      description = "Make an id run now. A series gets an extra run, and keeps its next one.")
  static final class RunNow extends QueueCommand {
    @Parameters(index = "1", paramLabel = "ID", description = "The id.")
    String id = "";

    @Override
    void run(StoredQueue queue, Context context) {
      String subject = "The id " + Log.quote(id);
      if (queue.api().runNow(id)) {
        context.result(json().with("id", id).with("due", true), List.of(subject + " is due now."));
      } else if (queue.api().latest(id).isPresent()) {
        throw new Failure(
            Failure.Kind.TRY_AGAIN, subject + " is running already. Nothing was changed.");
      } else {
        throw Failure.notFound(subject + " is neither pending nor in flight in " + queue + ".");
      }
    }
  }

  @Command(
      name = "forget-version",
      description = "Free an id from a wrong version, so that its next add is accepted.")
  static final class ForgetVersion extends QueueCommand {
    @Parameters(index = "1", paramLabel = "ID", description = "The id.")
    String id = "";

    @Override
    void run(StoredQueue queue, Context context) {
      String subject = "The id " + Log.quote(id);
      if (queue.kind().hasCounters() || !queue.api().forgetVersion(id)) {
        throw Failure.notFound(subject + " has no version in " + queue + ".");
      }
      context.result(
          json().with("id", id).with("forgotten", true), List.of(subject + " has no version now."));
    }
  }

  @Command(
      name = "remove",
      description = "Remove ids. One in flight stays with its holder, and does not come back.")
  static final class Remove extends QueueCommand {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "The ids.")
    List<String> ids = new ArrayList<>();

    @Override
    void run(StoredQueue queue, Context context) {
      Set<String> found = queue.api().latest(ids).keySet();
      if (found.isEmpty()) {
        throw Failure.notFound("None of these ids is pending or in flight in " + queue + ".");
      }
      ids.stream()
          .filter(id -> !found.contains(id))
          .distinct()
          .forEach(
              id ->
                  context.terminal.tell(
                      "The id " + Log.quote(id) + " is neither pending nor in flight."));
      context.confirm(
          "This will remove "
              + Words.count(found.size(), "id")
              + " from "
              + queue
              + ". This cannot be undone.");
      int removed = queue.api().remove(found);
      context.result(
          json().with("removed", removed), List.of("Removed " + Words.count(removed, "id") + "."));
    }
  }

  @Command(
      name = "delete",
      description = "Delete a queue with all of its keys. Stop its producers and consumers first.")
  static final class Delete extends QueueCommand {
    @Override
    void run(StoredQueue queue, Context context) {
      QueueStats stats = queue.api().stats();
      context.confirm(
          "This will delete "
              + queue
              + " with "
              + Words.count(stats.pending(), "pending id")
              + ", "
              + Words.count(stats.inFlight(), "id")
              + " in flight and "
              + Words.count(stats.dead(), "dead letter")
              + ". This cannot be undone.");
      queue.api().delete();
      context.result(json().with("deleted", true), List.of("Deleted " + queue + "."));
    }
  }
}
