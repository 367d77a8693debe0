package io.github.delayqueue.chaos;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Command;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Lease;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Judges the history of drained queues, id by id. docs/chaos.md states the rules. */
final class Checker {
  private Checker() {}

  static Verdict judge(History history, Duration lease, boolean remembersVersions) {
    Verdict verdict = new Verdict();
    LeaseEnds ends = new LeaseEnds(lease.toMillis() * 1000, history.renewals());
    Map<Lease, Long> claimSizes =
        history.deliveries().stream().collect(groupingBy(one -> one.call().lease(), counting()));
    PayloadRules payloads = new PayloadRules(verdict, history.timeline(), remembersVersions);
    TimeRules times = new TimeRules(verdict, history.timeline(), ends);
    HolderRules holders = new HolderRules(verdict, ends);
    AttemptRules attempts = new AttemptRules(verdict, history.timeline(), ends, claimSizes);
    JobRules jobs = new JobRules(verdict, history.timeline(), ends);
    OutageRules outages = new OutageRules(verdict, claimSizes);
    history.timeline().outages().forEach(outage -> outages.check(outage, history.deliveries()));
    new CounterRules(verdict, /* hasGuard= */ true).check(history.counts());
    new GroupRules(verdict, ends).check(history.deliveries());

    Map<String, List<Add>> adds = history.adds().stream().collect(groupingBy(Add::id));
    Map<String, List<Command>> commands =
        history.commands().stream().collect(groupingBy(Command::id));
    Map<String, List<Delivery>> deliveries =
        history.deliveries().stream()
            .sorted(comparingLong(Delivery::token))
            .collect(groupingBy(Delivery::id));
    Set<String> ids = new HashSet<>(adds.keySet());
    ids.addAll(deliveries.keySet());
    for (String id : ids) {
      List<Add> sent = adds.getOrDefault(id, List.of());
      List<Delivery> byToken = deliveries.getOrDefault(id, List.of());
      List<Command> given = commands.getOrDefault(id, List.of());
      times.check(sent, given, byToken);
      holders.check(byToken);
      // The history has a counter's adds only as sums, and its deliveries without their sequences.
      if (!id.startsWith(Incrementer.COUNTER)) {
        payloads.check(sent, given, byToken);
        jobs.check(sent, given, byToken);
        attempts.check(byToken);
      }
    }
    return verdict;
  }
}
