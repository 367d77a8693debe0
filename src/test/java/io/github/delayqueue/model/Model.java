package io.github.delayqueue.model;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The state of a queue, in memory. The classes named {@code ...Rules} change it as the manual says.
 * Their argument {@code cutoff} is the time less the caller's offset: what is due by then is due
 * for that caller.
 */
final class Model {
  final Setup setup;
  final Set<Case> casesMet = EnumSet.noneOf(Case.class);
  private final Map<String, Slot> slots = new TreeMap<>();
  private final GroupRules groups;
  private long lastSerial;

  /** The queue's threads read it too. */
  volatile long now;

  Model(Setup setup) {
    this.setup = setup;
    setup.ids().forEach(id -> slots.put(id, new Slot(id)));
    groups = setup.kind() == Kind.GROUPS ? new GroupRules(this) : null;
  }

  Optional<GroupRules> groups() {
    return Optional.ofNullable(groups);
  }

  /** Call it after each step, and after each add within one. */
  void changed() {
    groups().ifPresent(GroupRules::noteWhoCanBeServed);
  }

  synchronized void advance(long minutes) {
    now += minutes;
  }

  Slot slot(String id) {
    return slots.get(id);
  }

  /** Sorted by id. */
  Collection<Slot> slots() {
    return slots.values();
  }

  List<Entry> pendingInDueOrder() {
    return slots().stream()
        .map(slot -> slot.pending)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingLong(entry -> entry.due))
        .toList();
  }

  /** What the stats count as pending. */
  List<Entry> countedAsPending() {
    Stream<Entry> frozen =
        slots().stream()
            .filter(slot -> setup.counts() && slot.hasWaitingAttempt())
            .map(slot -> slot.attempt.run);
    return Stream.concat(pendingInDueOrder().stream(), frozen).toList();
  }

  boolean hasRun() {
    return slots().stream().anyMatch(slot -> slot.pending != null || slot.attempt != null);
  }

  boolean hasHolder() {
    return slots().stream().anyMatch(Slot::isHeld);
  }

  boolean hasHolderWithoutFollowUp() {
    return slots().stream().anyMatch(slot -> slot.isHeld() && slot.pending == null);
  }

  boolean hasWaitingAttempt() {
    return slots().stream().anyMatch(Slot::hasWaitingAttempt);
  }

  boolean hasLetter() {
    return slots().stream().anyMatch(slot -> !slot.letters.isEmpty());
  }

  boolean hasLetterBesideWaitingAttempt() {
    return slots().stream().anyMatch(slot -> !slot.letters.isEmpty() && slot.hasWaitingAttempt());
  }

  boolean hasLetterBesideRememberedVersion() {
    return slots().stream()
        .anyMatch(slot -> !slot.letters.isEmpty() && rememberedVersion(slot) != Content.NO_VERSION);
  }

  /** Whether a consumer with the lowest offset would find something to hand out or to reclaim. */
  boolean hasWork() {
    long cutoff = now - Collections.min(setup.offsets());
    return slots().stream()
        .anyMatch(
            slot ->
                slot.isHeld()
                    ? slot.attempt.expiry <= now
                    : slot.isDueBy(cutoff)
                        || (slot.hasWaitingAttempt() && slot.attempt.run.due <= cutoff));
  }

  boolean holds(Attempt attempt) {
    return attempt.equals(slot(attempt.run.id).attempt);
  }

  void startWaiting(Entry run) {
    Attempt attempt = Attempt.waiting(run);
    attempt.serial = ++lastSerial;
    slot(run.id).attempt = attempt;
  }

  long rememberedVersion(Slot slot) {
    return slot.rememberedUntil > now ? slot.rememberedVersion : Content.NO_VERSION;
  }

  void remember(Slot slot, Content done) {
    if (setup.remembers() && done.hasVersion()) {
      slot.rememberedVersion = Math.max(done.version(), rememberedVersion(slot));
      slot.rememberedUntil = now + Setup.REMEMBER;
    }
  }

  void met(Case met) {
    casesMet.add(met);
  }

  /** Returns the condition. */
  boolean metIf(boolean condition, Case met) {
    if (condition) {
      met(met);
    }
    return condition;
  }
}
