package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Log;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import redis.clients.jedis.exceptions.JedisException;

@Command(name = "queues", description = "List every queue, with its counts.")
final class QueuesCommand implements Subcommand {
  @Override
  public void run(Context context) {
    Map<StoredQueue, QueueStats> found = new LinkedHashMap<>();
    Failure failure = null;
    for (String name : namesIn(context)) {
      try (StoredQueue queue = context.open(name)) {
        found.put(queue, queue.api().stats());
      } catch (Failure | DelayQueueException | JedisException e) {
        // One broken queue must not hide the others. One that was just deleted is not broken.
        Failure own = Errors.explain(e);
        if (own.kind != Failure.Kind.NOT_FOUND) {
          context.terminal.tell(String.valueOf(own.getMessage()));
          failure = new Failure(own.kind, "The list lacks the queues that could not be read.");
        }
      }
    }
    print(found, context);
    if (failure != null) {
      throw failure;
    }
  }

  static Json countsOf(StoredQueue queue, QueueStats stats) {
    return new Json()
        .with("queue", queue.name())
        .withKind(queue.kind())
        .with("shards", queue.shardCount())
        .with("pending", stats.pending())
        .with("due", stats.due())
        .with("inFlight", stats.inFlight())
        .with("dead", stats.dead())
        .with("paused", stats.isPaused())
        .with("overdueMillis", stats.overdue().toMillis())
        .with("failingForMillis", stats.failingFor().toMillis())
        .with("oldestInFlightMillis", stats.oldestInFlight().toMillis());
  }

  private static List<String> namesIn(Context context) {
    List<String> names = new ArrayList<>();
    for (Catalog.QueueName queue : context.catalog().scan()) {
      if (queue.keyPrefix().equals(context.options.keyPrefix)) {
        names.add(queue.name());
      } else {
        context.warn(
            "The queue "
                + Log.quote(queue.name())
                + " is left out. To see it, use --key-prefix "
                + Log.quote(queue.keyPrefix())
                + ".");
      }
    }
    return names;
  }

  private static void print(Map<StoredQueue, QueueStats> found, Context context) {
    if (context.options.json || found.isEmpty()) {
      List<Json> queues =
          found.entrySet().stream().map(one -> countsOf(one.getKey(), one.getValue())).toList();
      context.result(new Json().with("queues", queues), List.of("There are no queues."));
      return;
    }
    try (TextTable table =
        TextTable.withHeader(
            context.terminal,
            "QUEUE",
            "KIND",
            "SHARDS",
            "PENDING",
            "DUE",
            "IN FLIGHT",
            "DEAD",
            "OVERDUE",
            "STATE")) {
      found.forEach(
          (queue, stats) ->
              table.row(
                  queue.name(),
                  queue.kind().code(),
                  queue.shardCount(),
                  stats.pending(),
                  stats.due(),
                  stats.inFlight(),
                  stats.dead(),
                  stats.overdue().isZero() ? "-" : Words.duration(stats.overdue()),
                  stats.isPaused() ? "paused" : stats.failingFor().isZero() ? "-" : "failing"));
    }
  }
}
