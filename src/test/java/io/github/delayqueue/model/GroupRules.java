package io.github.delayqueue.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The turns and limits of "Groups" in tasks.md. The manual gives no order of the turns, so any
 * group that can be served may be next, unless it would overtake another one for the second time.
 */
final class GroupRules {
  private final Model model;
  private final Grouping grouping;

  /** For each group that can be served: those that have had a turn since it could be. */
  private final Map<String, Set<String>> overtakers = new HashMap<>();

  /** The group of each id that was handed out at {@link #burstTime}. */
  private final List<String> burst = new ArrayList<>();

  private long burstTime;

  GroupRules(Model model) {
    this.model = model;
    grouping = model.setup.grouping();
  }

  /** The run that each group of these slots would get in its turn. */
  List<Entry> nextRuns(List<Slot> slots) {
    List<Entry> runs = new ArrayList<>();
    for (String group : groupsOf(slots)) {
      Optional<Entry> run = earliestRun(group);
      if (run.isPresent()
          && !model.metIf(isFull(group), Case.GROUP_IS_FULL)
          && !model.metIf(hasSpentRate(group), Case.GROUP_HAS_SPENT_ITS_RATE)) {
        runs.add(run.get());
      }
    }
    boolean queueHasSpentRate = isSpent(grouping.rateOfQueue(), burst().size());
    return model.metIf(queueHasSpentRate && !runs.isEmpty(), Case.GROUPS_WAIT_FOR_RATE_OF_QUEUE)
        ? List.of()
        : runs;
  }

  /** Call it before the run leaves its slot. */
  void takeTurn(Entry run) {
    String group = grouping.groupOf(run.id);
    noteWhoCanBeServed();
    overtakers.remove(group);
    overtakers.forEach(
        (other, earlier) -> {
          if (model.setup.shardOf(other) == model.setup.shardOf(group)) {
            model.met(Case.GROUP_WAITS_FOR_ITS_TURN);
            model.metIf(!earlier.isEmpty(), Case.GROUP_WAITS_FOR_TWO_OTHERS);
            Trial.expect(
                "'%s' has its first turn since '%s' began to wait".formatted(group, other),
                earlier.add(group),
                true);
          }
        });
    burst().add(group);
    noteTies(group, run);
    mergeExtraRunsUpTo(group, run);
  }

  /** Call it after each change. A group that cannot be served may lose its place. */
  void noteWhoCanBeServed() {
    for (String group : groupsOf(List.copyOf(model.slots()))) {
      if (earliestRun(group).isPresent() && !isFull(group) && !hasSpentRate(group)) {
        overtakers.putIfAbsent(group, new HashSet<>());
      } else {
        overtakers.remove(group);
      }
    }
  }

  void forgetTurns() {
    overtakers.clear();
  }

  private Optional<Entry> earliestRun(String group) {
    return dueRuns(group).min(order());
  }

  private Stream<Entry> dueRuns(String group) {
    return slotsOf(group).flatMap(this::runsOf).filter(run -> run.due <= cutoff());
  }

  private Stream<Entry> runsOf(Slot slot) {
    if (slot.attempt == null || merges(slot)) {
      return Stream.ofNullable(slot.pending);
    }
    return slot.isHeld() ? Stream.empty() : Stream.of(slot.attempt.run);
  }

  /** By due time, then an attempt before an entry, and then by id. */
  private Comparator<Entry> order() {
    return Comparator.<Entry>comparingLong(run -> run.due)
        .thenComparing(this::isPending)
        .thenComparing(run -> run.id);
  }

  private boolean isPending(Entry run) {
    return run.equals(model.slot(run.id).pending);
  }

  private boolean merges(Slot slot) {
    return slot.hasWaitingExtraRun() && slot.isDueBy(cutoff());
  }

  private void mergeExtraRunsUpTo(String group, Entry run) {
    for (Slot slot : slotsOf(group).filter(this::merges).toList()) {
      if (slot.id.equals(run.id) || order().compare(slot.attempt.run, run) < 0) {
        model.met(Case.EXTRA_RUN_MERGES_AT_HAND_OUT);
        slot.absorb(slot.attempt.run.content);
        slot.attempt = null;
      }
    }
  }

  private void noteTies(String group, Entry run) {
    for (Entry other : dueRuns(group).filter(each -> each.due == run.due).toList()) {
      model.metIf(!other.equals(run), Case.GROUP_HAS_IDS_OF_ONE_TIME);
      model.metIf(isPending(other) != isPending(run), Case.GROUP_HAS_ATTEMPT_AND_ENTRY_OF_ONE_TIME);
    }
  }

  private boolean isFull(String group) {
    List<Slot> held = slotsOf(group).filter(Slot::isHeld).toList();
    return grouping.maxInFlight() > 0 && held.size() >= grouping.maxInFlight();
  }

  private boolean hasSpentRate(String group) {
    return isSpent(grouping.ratePerGroup(), burst().stream().filter(group::equals).count());
  }

  /** The clock stands still or moves by minutes, so a rate shows only in its burst. */
  private static boolean isSpent(int perSecond, long handedOut) {
    return perSecond > 0 && handedOut >= Math.max(1, perSecond / 10);
  }

  private List<String> burst() {
    if (burstTime != model.now) {
      burstTime = model.now;
      burst.clear();
    }
    return burst;
  }

  private List<String> groupsOf(List<Slot> slots) {
    return slots.stream().map(slot -> grouping.groupOf(slot.id)).distinct().toList();
  }

  private Stream<Slot> slotsOf(String group) {
    return model.slots().stream().filter(slot -> grouping.groupOf(slot.id).equals(group));
  }

  private long cutoff() {
    return model.now - model.setup.ownOffset();
  }
}
