package io.github.delayqueue.cli;

import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.admin.WorkerReport;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "workers", description = "List the running workers that report themselves.")
final class WorkersCommand extends QueueCommand {
  @Override
  void run(StoredQueue queue, Context context) {
    List<WorkerReport> workers = queue.workers();
    if (context.options.json || workers.isEmpty()) {
      context.result(
          json().with("workers", workers.stream().map(WorkersCommand::jsonOf).toList()),
          List.of(
              "No worker reports itself. Workers of releases before 0.3.0 never do, nor does code that polls or claims."));
      return;
    }
    try (TextTable table =
        TextTable.withHeader(
            context.terminal,
            "HOST",
            "PROCESS",
            "VERSION",
            "KIND",
            "THREADS",
            "BUSY",
            "LINGER",
            "BREAKER",
            "REPORTED")) {
      for (WorkerReport worker : workers) {
        table.row(
            worker.process().host(),
            Long.toString(worker.process().pid()),
            worker.version(),
            kindOf(worker),
            worker.threads(),
            worker.busy(),
            worker.linger().isZero() ? "-" : Words.duration(worker.linger()),
            worker.isBreakerOpen() ? "open" : "closed",
            Words.duration(worker.age()) + " ago");
      }
    }
  }

  private static Json jsonOf(WorkerReport worker) {
    return new Json()
        .withHolder(worker.process())
        .with("version", worker.version())
        .with("kind", kindOf(worker))
        .with("threads", worker.threads())
        .with("busy", worker.busy())
        .with("lingerMillis", worker.linger().toMillis())
        .with("breakerOpen", worker.isBreakerOpen())
        .with("ageMillis", worker.age().toMillis());
  }

  private static String kindOf(WorkerReport worker) {
    return worker.isTaskWorker() ? "task" : "batch";
  }
}
