package io.github.delayqueue.model;

import io.github.delayqueue.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Which ids one queue object gets, and in which batches. */
final class HandOutRules {
  private final Model model;
  private final EndingRules endings;
  private int nextShard;

  HandOutRules(Model model) {
    this.model = model;
    endings = new EndingRules(model);
  }

  List<Entry> poll(long cutoff) {
    List<Entry> batch = offer(cutoff, Setup.BATCH_SIZE, false).closestTo(List.of());
    for (Entry run : batch) {
      Slot slot = take(run);
      model.metIf(run.role == Entry.Role.MARKED, Case.SERIES_ENDED_BY_OTHER_CONSUMER);
      model.remember(slot, run.content);
    }
    return batch;
  }

  /** What a claim or a peek may get. */
  Offer offer(long cutoff, int most) {
    return offer(cutoff, most, true);
  }

  /** The messages only choose among the batches of the offer. */
  List<Attempt> claim(Offer offer, List<Message> messages) {
    List<Attempt> attempts = new ArrayList<>();
    for (Entry run : offer.closestTo(messages)) {
      model.groups().ifPresent(groups -> groups.takeTurn(run));
      Attempt attempt = Attempt.held(run, model.now + Setup.LEASE);
      take(run).attempt = attempt;
      attempts.add(attempt);
    }
    return attempts;
  }

  private Slot take(Entry run) {
    Slot slot = model.slot(run.id);
    model.metIf(run.due > model.now, Case.HANDED_OUT_EARLY_BY_OFFSET);
    if (model.metIf(slot.hasWaitingAttempt(), Case.WAITING_ATTEMPT_HANDED_OUT)) {
      slot.attempt = null;
    } else {
      slot.pending = null;
    }
    nextShard = model.setup.shardOf(run.id) + 1;
    return slot;
  }

  /** Looks at the shards in turn, up to the first that has a batch. */
  private Offer offer(long cutoff, int most, boolean isForClaim) {
    for (int i = 0; i < model.setup.shards(); i++) {
      int shard = (nextShard + i) % model.setup.shards();
      List<Slot> slots =
          model.slots().stream().filter(slot -> model.setup.shardOf(slot.id) == shard).toList();
      slots.forEach(slot -> endings.reclaimIfExpired(slot, cutoff));
      List<List<Entry>> batches =
          dueBatches(slots, cutoff, most).stream()
              .filter(due -> !due.isEmpty())
              .map(due -> isForClaim ? withLastAttemptAlone(due) : due)
              .toList();
      if (!batches.isEmpty()) {
        return new Offer(batches);
      }
    }
    return new Offer(List.of());
  }

  private List<List<Entry>> dueBatches(List<Slot> slots, long cutoff, int most) {
    if (model.groups().isPresent()) {
      return model.groups().get().nextRuns(slots).stream().map(List::of).toList();
    }
    List<Entry> due = dueRuns(slots, cutoff, most);
    while (mergeExtraRuns(due, cutoff)) {
      due = dueRuns(slots, cutoff, most);
    }
    boolean isFrozen =
        model.setup.counts() && !due.isEmpty() && model.slot(due.get(0).id).hasWaitingAttempt();
    return isFrozen ? frozenBatches(slots, due) : List.of(due);
  }

  /**
   * Frozen attempts often begin to wait in one call, and have no order then. So a batch may have
   * any of those that share its last due time.
   */
  private static List<List<Entry>> frozenBatches(List<Slot> slots, List<Entry> due) {
    long last = due.get(due.size() - 1).due;
    List<List<Entry>> batches = new ArrayList<>();
    batches.add(due.stream().filter(run -> run.due < last).toList());
    for (Slot slot : slots) {
      if (slot.hasWaitingAttempt() && slot.attempt.run.due == last) {
        for (List<Entry> batch : List.copyOf(batches)) {
          batches.add(Stream.concat(batch.stream(), Stream.of(slot.attempt.run)).toList());
        }
      }
    }
    return batches.stream().filter(batch -> batch.size() == due.size()).toList();
  }

  /**
   * The manual leaves this much open: a batch has either waiting attempts or pending entries,
   * whichever has been due for longer. If it has no room for all the waiting attempts of one due
   * time, it takes those that began to wait first.
   */
  private static List<Entry> dueRuns(List<Slot> slots, long cutoff, int most) {
    List<Entry> waiting =
        earliest(
            slots.stream()
                .filter(Slot::hasWaitingAttempt)
                .map(slot -> slot.attempt)
                .sorted(Comparator.comparingLong(attempt -> attempt.serial))
                .map(attempt -> attempt.run),
            cutoff,
            most);
    List<Entry> pending =
        earliest(
            slots.stream()
                .filter(slot -> slot.pending != null)
                .filter(slot -> slot.attempt == null || slot.hasWaitingExtraRun())
                .map(slot -> slot.pending),
            cutoff,
            most);
    boolean waitingGoFirst =
        !waiting.isEmpty() && (pending.isEmpty() || waiting.get(0).due <= pending.get(0).due);
    return waitingGoFirst ? waiting : pending;
  }

  private static List<Entry> earliest(Stream<Entry> runs, long cutoff, int most) {
    return runs.filter(run -> run.due <= cutoff)
        .sorted(Comparator.comparingLong(run -> run.due))
        .limit(most)
        .sorted(Comparator.<Entry>comparingLong(run -> run.due).thenComparing(run -> run.id))
        .toList();
  }

  /** Returns whether any of the runs has merged with the other run of its id. */
  private boolean mergeExtraRuns(List<Entry> runs, long cutoff) {
    List<Slot> merging =
        runs.stream()
            .map(run -> model.slot(run.id))
            .filter(slot -> slot.hasWaitingExtraRun() && slot.isDueBy(cutoff))
            .toList();
    for (Slot slot : merging) {
      slot.absorb(slot.attempt.run.content);
      slot.attempt = null;
    }
    return model.metIf(!merging.isEmpty(), Case.EXTRA_RUN_MERGES_AT_HAND_OUT);
  }

  private List<Entry> withLastAttemptAlone(List<Entry> due) {
    return model.setup.isLastAttempt(due.get(0))
        ? due.subList(0, 1)
        : due.stream().takeWhile(run -> !model.setup.isLastAttempt(run)).toList();
  }
}
