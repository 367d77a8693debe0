package io.github.delayqueue.cli;

import io.github.delayqueue.QueueStats;
import io.github.delayqueue.admin.Diagnosis;
import io.github.delayqueue.admin.Overview;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.admin.WorkerReport;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show a queue's counts, what falls due when, and why it is behind.")
final class StatusCommand extends QueueCommand {
  private static final int BAR_WIDTH = 40;

  @Option(
      names = "--stuck-after",
      paramLabel = "DURATION",
      description = "Report a handler that has held an id this long. The default is 1m.")
  Duration stuckAfter = Duration.ofMinutes(1);

  @Override
  void run(StoredQueue queue, Context context) {
    Checks.notNegative(stuckAfter, "--stuck-after");
    QueueStats stats = queue.api().stats();
    Overview overview = queue.overview();
    Diagnosis diagnosis = queue.diagnose(stats, overview, stuckAfter);
    List<Diagnosis.Reason> reasons = diagnosis.reasons();
    if (context.options.json) {
      context.terminal.print(
          jsonOf(queue, stats, overview, reasons)
              .with("workers", diagnosis.workers().size())
              .toString());
      return;
    }
    Terminal terminal = context.terminal;
    terminal.print(
        "Queue "
            + Log.quote(name)
            + ", "
            + Words.count(queue.shardCount(), "shard")
            + ", "
            + queue.kind().describe());
    terminal.print("");
    reasons.forEach(reason -> terminal.print(reason.text()));
    if (reasons.stream().allMatch(reason -> reason.code().equals("lingering"))) {
      terminal.print("The queue is not behind.");
    }
    terminal.print("");
    printCounts(queue.kind(), stats, overview, diagnosis.workers(), terminal);
    terminal.print("");
    printChart(overview, terminal);
    if (stats.failingFor().isZero() && stats.lastError().isPresent()) {
      terminal.print("");
      terminal.print("The last error was: " + stats.lastError().orElseThrow());
    }
  }

  private static Json jsonOf(
      StoredQueue queue, QueueStats stats, Overview overview, List<Diagnosis.Reason> reasons) {
    List<Json> chart = new ArrayList<>();
    for (int bar = 0; bar <= Overview.HORIZONS.size(); bar++) {
      Long within = bar < Overview.HORIZONS.size() ? Overview.HORIZONS.get(bar).toMillis() : null;
      chart.add(new Json().with("withinMillis", within).with("count", overview.dueIn(bar)));
    }
    return QueuesCommand.countsOf(queue, stats)
        .with("waitingAttempts", overview.waitingAttempts())
        .with("locked", overview.lockedFor().isPresent())
        .with("lastError", stats.lastError().orElse(null))
        .with(
            "oldestHolder",
            overview.oldestHolder().map(holder -> new Json().withHolder(holder)).orElse(null))
        .with("fallingDue", chart)
        .with(
            "reasons",
            reasons.stream()
                .map(reason -> new Json().with("code", reason.code()).with("text", reason.text()))
                .toList());
  }

  private static void printCounts(
      StoredKind kind,
      QueueStats stats,
      Overview overview,
      List<WorkerReport> workers,
      Terminal terminal) {
    String holder = overview.oldestHolder().map(process -> " by " + process.describe()).orElse("");
    try (TextTable table = new TextTable(terminal, 3)) {
      table.row("Pending", stats.pending());
      String wait =
          overview.waitsForGroupLimits()
              ? "held back by the limits of their groups"
              : "the oldest for " + Words.duration(stats.overdue());
      table.row("Due", stats.due(), stats.due() == 0 ? "" : wait);
      table.row(
          "In flight",
          stats.inFlight(),
          stats.inFlight() == 0
              ? ""
              : "the oldest was claimed "
                  + Words.duration(stats.oldestInFlight())
                  + " ago"
                  + holder);
      if (overview.waitingAttempts() > 0) {
        table.row(
            "Waiting attempts",
            overview.waitingAttempts(),
            kind.hasCounters() ? "frozen, and also counted as pending" : "");
      }
      table.row("Dead letters", stats.dead());
      table.row(
          "Workers",
          workers.size(),
          workers.isEmpty()
              ? "none reports itself"
              : Words.number(workers.stream().mapToLong(WorkerReport::busy).sum())
                  + " of "
                  + Words.count(workers.stream().mapToLong(WorkerReport::threads).sum(), "thread")
                  + " busy");
    }
  }

  private static void printChart(Overview overview, Terminal terminal) {
    int bars = Overview.HORIZONS.size() + 1;
    long longest = IntStream.range(0, bars).mapToLong(overview::dueIn).max().orElseThrow();
    try (TextTable table = TextTable.withHeader(terminal, "FALLS DUE", "IDS", "")) {
      for (int bar = 0; bar < bars; bar++) {
        long count = overview.dueIn(bar);
        table.row(
            Overview.labelOf(bar),
            count,
            "#".repeat((int) Math.ceil((double) BAR_WIDTH * count / Math.max(1, longest))));
      }
    }
  }
}
