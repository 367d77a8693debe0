package io.github.delayqueue.chaos;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Claim;
import io.github.delayqueue.chaos.History.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Judges the history of a drained queue, id by id. docs/chaos.md states the rules. */
final class Checker {
  enum Rule {
    LOST,
    FOREIGN_PAYLOAD,
    EARLY,
    TWO_LEASES,
    TOKEN_ORDER,
    FORGOTTEN_CLAIM
  }

  /** What a claim uses up, so that only a server that forgot the claim hands it out again. */
  private record Turn(long due, int attempt) {}

  /** The evidence, for each rule that was broken. */
  final Map<Rule, List<String>> violations = new EnumMap<>(Rule.class);

  /** Deliveries that fell due while a handler had their id. */
  long followUps;

  /** Deliveries that came again because a crash failover forgot their claim. */
  long forgottenInCrashes;

  private final List<Long> crashes;
  private final long leaseMicros;

  Checker(History history, Duration lease) {
    crashes = history.crashes();
    leaseMicros = lease.toMillis() * 1000;
    Map<String, List<Add>> adds = history.adds().stream().collect(groupingBy(Add::id));
    Map<String, List<Delivery>> deliveries =
        history.deliveries().stream()
            .sorted(comparingLong(delivery -> delivery.claim().token()))
            .collect(groupingBy(Delivery::id));
    Set<String> ids = new HashSet<>(adds.keySet());
    ids.addAll(deliveries.keySet());
    for (String id : ids) {
      List<Add> sent = adds.getOrDefault(id, List.of());
      List<Delivery> byToken = deliveries.getOrDefault(id, List.of());
      checkPayloads(sent, byToken);
      checkDueTimes(sent, byToken);
      checkLeases(byToken);
      checkTokens(byToken);
      checkTurns(byToken);
    }
  }

  private void checkPayloads(List<Add> adds, List<Delivery> deliveries) {
    Map<String, Long> versions =
        adds.stream().collect(toMap(Add::payload, Add::version, (one, same) -> one));
    long newestHandled = -1;
    for (Delivery delivery : deliveries) {
      Long version = versions.get(delivery.payload());
      if (version == null) {
        report(Rule.FOREIGN_PAYLOAD, delivery);
      } else if (delivery.claim().handled()) {
        newestHandled = Math.max(newestHandled, version);
      }
    }
    for (Add add : adds) {
      if (add.acknowledged() && add.version() > newestHandled) {
        report(Rule.LOST, add);
      }
    }
  }

  private void checkDueTimes(List<Add> adds, List<Delivery> deliveries) {
    long firstDue = adds.stream().mapToLong(Add::due).min().orElse(0);
    for (Delivery delivery : deliveries) {
      long claimed = Math.min(delivery.claim().token(), delivery.claim().received());
      if (claimed < Math.max(firstDue, delivery.due())) {
        report(Rule.EARLY, delivery);
      }
    }
  }

  private void checkLeases(List<Delivery> byToken) {
    Delivery holder = null;
    for (Delivery next : byToken) {
      if (holder != null && next.claim().token() < heldUntil(holder.claim())) {
        report(Rule.TWO_LEASES, holder, next);
      } else if (holder != null && next.attempt() == 1 && next.due() < heldUntil(holder.claim())) {
        followUps += next.due() > holder.claim().token() ? 1 : 0;
      }
      if (holder == null || heldUntil(next.claim()) > heldUntil(holder.claim())) {
        holder = next;
      }
    }
  }

  /** The server counts a lease from the whole millisecond. Renewals are not in the history. */
  private long heldUntil(Claim claim) {
    return Math.min(claim.ended(), claim.token() / 1000 * 1000 + leaseMicros);
  }

  /** The order of claims comes from the workers' own times, since tokens are what is on trial. */
  private void checkTokens(List<Delivery> byToken) {
    long lastToken = -1;
    long lastAsked = 0;
    for (Delivery next : byToken) {
      if (next.claim().token() == lastToken || next.claim().received() < lastAsked) {
        report(Rule.TOKEN_ORDER, next);
      }
      lastToken = next.claim().token();
      lastAsked = Math.max(lastAsked, next.claim().asked());
    }
  }

  private void checkTurns(List<Delivery> byToken) {
    Map<Turn, Delivery> taken = new HashMap<>();
    for (Delivery next : byToken) {
      Delivery before = taken.put(new Turn(next.due(), next.attempt()), next);
      if (before == null) {
        continue;
      }
      if (crashes.stream()
          .anyMatch(at -> before.claim().token() < at && at < next.claim().token())) {
        forgottenInCrashes++;
      } else {
        report(Rule.FORGOTTEN_CLAIM, before, next);
      }
    }
  }

  private void report(Rule rule, Object... evidence) {
    violations.computeIfAbsent(rule, first -> new ArrayList<>()).add(List.of(evidence).toString());
  }
}
