package io.github.delayqueue.model;

import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.support.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares what can be read from the queue with the model. */
final class Reads {
  private Reads() {}

  static void compareCountsAndOneId(Trial trial, Dice dice) {
    Model model = trial.model;
    Trial.View view = trial.view(dice);
    QueueStats stats = view.queue().stats();
    List<Entry> pending = model.pendingInDueOrder();
    List<Entry> counted = model.countedAsPending();
    Trial.expect(
        view + "the counts of pending, due, in flight and dead",
        List.of(stats.pending(), stats.due(), stats.inFlight(), stats.dead()),
        List.of(
            (long) counted.size(),
            counted.stream().filter(entry -> entry.due <= view.cutoff()).count(),
            model.slots().stream().filter(Slot::isHeld).count(),
            model.slots().stream().mapToLong(slot -> slot.letters.size()).sum()));
    Slot slot = model.slot(trial.id(dice));
    Trial.expect(
        "find " + slot.id, trial.queue.find(slot.id).map(Seen::ofRead), seen(slot.pending));
    Trial.expect(
        "latest " + slot.id,
        trial.queue.latest(slot.id).map(Seen::ofRead),
        slot.latest(model.setup));
    Trial.expect(
        "indexOf " + slot.id,
        trial.queue.indexOf(slot.id),
        slot.pending == null ? -1L : (long) pending.indexOf(slot.pending));
    if (model.metIf(counted.size() > pending.size(), Case.READS_BESIDE_FROZEN_ATTEMPT)) {
      Trial.expect("contains " + slot.id, trial.queue.contains(slot.id), slot.pending != null);
      Trial.expect("size", trial.queue.size(), stats.pending());
      Trial.expect("sizeDue", view.queue().sizeDue(), stats.due());
    }
    model.metIf(
        slot.latest(model.setup).filter(seen -> !seen.content().sums().fits()).isPresent(),
        Case.LATEST_PASSES_A_LIMIT);
  }

  static void compareEveryId(Trial trial) {
    Trial.expect(
        "list",
        Seen.ofReads(trial.queue.list(100).messages()),
        Seen.ofRuns(trial.model.pendingInDueOrder()));
    Map<String, Seen> actual = new TreeMap<>();
    trial.queue.latest(trial.setup.ids()).forEach((id, run) -> actual.put(id, Seen.ofRead(run)));
    Map<String, Seen> expected = new TreeMap<>();
    for (Slot slot : trial.model.slots()) {
      slot.latest(trial.setup).ifPresent(run -> expected.put(slot.id, run));
    }
    Trial.expect("latest", actual, expected);
    Trial.expect(
        "the dead letters",
        trial.queue.deadLetters().list(0, 1000).stream().map(Reads::describe).toList(),
        describeLetters(trial.model));
    if (trial.setup.kind() == Kind.GROUPS && trial.setup.shards() == 1) {
      GroupKeys.compare(trial);
    }
  }

  /** Checks the keys of format.md that hold ids. Only with one shard are their names simple. */
  static void expectNothingLeft(Trial trial) {
    List<String> left =
        Stream.of(
                "payloads",
                "marks",
                "flight",
                "leases",
                "claims",
                "notes",
                "waiting",
                "dead",
                "letters",
                "deaths",
                "stopped")
            .map(suffix -> "{" + trial.queue.name() + "}:" + suffix)
            .filter(Topology.STANDALONE.client()::exists)
            .map(key -> key.substring(key.indexOf(':')))
            .toList();
    Trial.expect("the keys of the empty queue", left, List.of());
  }

  private static Optional<Seen> seen(Entry entry) {
    return Optional.ofNullable(entry).map(Entry::seen);
  }

  private static List<String> describeLetters(Model model) {
    List<Slot> slots = new ArrayList<>(model.slots());
    // In the key of a letter, the byte 255 follows the id: format.md.
    slots.sort(
        Comparator.<Slot>comparingInt(slot -> model.setup.shardOf(slot.id))
            .thenComparing(slot -> slot.id + Character.MAX_VALUE));
    return slots.stream()
        .flatMap(slot -> slot.letters.stream().map(letter -> describe(slot.id, letter)))
        .toList();
  }

  private static String describe(String id, Letter letter) {
    return describe(
        id,
        letter.content.payload(),
        letter.content.sums(),
        letter.attempts,
        Long.toString(letter.diedAt),
        letter.error);
  }

  private static String describe(DeadLetter letter) {
    return describe(
        letter.id(),
        letter.hasPayload() ? letter.text() : null,
        new Sums(letter.increments()),
        letter.attempts(),
        Minutes.text(letter.diedAt()),
        letter.lastError());
  }

  private static String describe(
      String id, String payload, Sums sums, int attempts, String diedAt, String error) {
    return id + "=" + payload + sums + " #" + attempts + " died " + diedAt + " of '" + error + "'";
  }
}
