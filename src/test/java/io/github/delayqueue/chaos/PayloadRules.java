package io.github.delayqueue.chaos;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Command;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.List;
import java.util.Map;

/** What comes out for one id: its own payloads, in order, up to the newest. */
record PayloadRules(Verdict verdict, Timeline timeline, boolean remembersVersions) {
  void check(List<Add> adds, List<Command> commands, List<Delivery> byToken) {
    Map<String, Add> sources =
        adds.stream().collect(toMap(Add::payload, identity(), (one, same) -> one));
    long newestHandled = -1;
    Delivery previous = null;
    for (Delivery delivery : byToken) {
      Add source = sources.get(delivery.payload());
      if (source == null) {
        verdict.report(Rule.FOREIGN_PAYLOAD, delivery);
        continue;
      }
      if (delivery.call().ending() == Ending.HANDLED) {
        newestHandled =
            Math.max(newestHandled, mayLandLast(source) ? Long.MAX_VALUE : source.version());
      }
      if (previous != null
          && source.version() < sources.get(previous.payload()).version()
          && mustKeepOrder(source, previous.token(), delivery.token())) {
        verdict.report(Rule.OLDER_PAYLOAD, previous, delivery);
      }
      previous = delivery;
    }
    boolean isCancelled = commands.stream().anyMatch(Command::isCancel);
    for (Add add : adds) {
      if (add.acknowledged() && !isCancelled && add.version() > newestHandled) {
        verdict.report(Rule.LOST, add);
      }
    }
    byToken.stream()
        .filter(delivery -> sources.containsKey(delivery.payload()))
        .collect(groupingBy(Delivery::payload))
        .forEach((payload, own) -> checkAppliedOnce(sources.get(payload), own));
  }

  /**
   * If a handled payload's ack is lost, it comes again as a later attempt. Only a copy of its add
   * makes it a first one, and until the add returns, that copy may be the library's own repeat.
   */
  private void checkAppliedOnce(Add add, List<Delivery> byToken) {
    Delivery first = byToken.get(0);
    if (add.kind() == Kind.SERIES || first.attempt() > 1 || first.token() < add.answered()) {
      return;
    }
    for (int i = 1; i < byToken.size(); i++) {
      Delivery next = byToken.get(i);
      if (byToken.get(i - 1).call().ending() == Ending.HANDLED
          && next.attempt() == 1
          && !timeline.hasCrashBetween(first.token(), next.token())) {
        verdict.report(Rule.LATE_COPY, add, byToken.get(i - 1), next);
      }
    }
  }

  /** An add that failed can land after later ones, and without a version it replaces them. */
  private static boolean mayLandLast(Add add) {
    return add.kind() == Kind.UNVERSIONED && !add.acknowledged();
  }

  private boolean mustKeepOrder(Add older, long from, long to) {
    if (timeline.hasCrashBetween(from, to) || mayLandLast(older)) {
      return false;
    }
    // Versioned adds are sent in any order. The first release remembers no version.
    return older.kind() == Kind.UNVERSIONED
        || (remembersVersions && !timeline.hasFirstReleaseBetween(from, to));
  }
}
