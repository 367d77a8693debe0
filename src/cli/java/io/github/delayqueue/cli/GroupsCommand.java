package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Groups;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Top;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Checks;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "groups",
    description = "List the groups with the most due ids, and the limits that hold them back.")
final class GroupsCommand extends QueueCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most groups to list, up to 10000. The default is 100.")
  int limit = 100;

  @Override
  void run(StoredQueue queue, Context context) {
    Checks.range(limit, 1, Top.MAX_ROWS, "--limit");
    Top<Groups.Counts> top = new Groups(queue).busiest(limit);
    if (context.options.json || top.total() == 0) {
      List<Json> groups = top.rows().stream().map(GroupsCommand::jsonOf).toList();
      context.result(
          json().with("total", top.total()).with("groups", groups),
          List.of("No group has an id that is pending or in flight."));
      return;
    }
    Terminal terminal = context.terminal;
    try (TextTable table =
        TextTable.withHeader(terminal, "GROUP", "DUE", "LATER", "IN FLIGHT", "HELD BACK BY")) {
      for (Groups.Counts group : top.rows()) {
        table.row(
            group.name(),
            group.due(),
            group.later(),
            group.inFlight(),
            settingOf(group).orElse("-"));
      }
    }
    if (top.total() > limit) {
      terminal.flush();
      terminal.tell(
          "This leaves out "
              + Words.count(top.total() - limit, "group")
              + ". For more, use --limit.");
    }
  }

  private static Json jsonOf(Groups.Counts group) {
    return new Json()
        .with("group", group.name())
        .with("due", group.due())
        .with("later", group.later())
        .with("inFlight", group.inFlight())
        .with("heldBackBy", settingOf(group).orElse(null));
  }

  private static Optional<String> settingOf(Groups.Counts group) {
    return Optional.ofNullable(group.heldBackBy())
        .map(
            cause ->
                switch (cause) {
                  case IN_FLIGHT -> "maxInFlightPerGroup";
                  case RATE -> "rateLimitPerGroup";
                });
  }
}
