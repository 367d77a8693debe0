package io.github.delayqueue.model;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** A real queue beside its model, and a log of what has been done to both. */
final class Trial implements AutoCloseable {
  final Setup setup;
  final Model model;
  final InstantSource clock;
  final DelayQueue queue;

  /** What the {@link #queue} object and its views get. */
  final HandOutRules handOut;

  /** Newest first. */
  final List<LeaseSteps.Claim> claims = new ArrayList<>();

  /** The workers whose handlers wait, newest first. */
  final List<WorkerSteps.Call> calls = new ArrayList<>();

  private final List<String> log;
  private final Map<Integer, Long> lastTokenByShard = new HashMap<>();

  Trial(Model model, List<String> log) {
    this.model = model;
    this.log = log;
    setup = model.setup;
    clock = () -> Minutes.instant(model.now);
    queue = setup.builder("model-" + UUID.randomUUID()).clock(clock).build();
    handOut = new HandOutRules(model);
  }

  /** The queue as a caller with an offset sees it. */
  record View(DelayQueue queue, long offset, long cutoff) {
    @Override
    public String toString() {
      return offset == 0 ? "" : "offset " + offset + ": ";
    }
  }

  View view(Dice dice) {
    long offset = dice.oneOf(setup.offsets());
    DelayQueue view =
        offset == setup.ownOffset() ? queue : queue.withOffset(Minutes.duration(offset));
    return new View(view, offset, model.now - offset);
  }

  /** Prefers an id that has an attempt, because most rules are about those. */
  String id(Dice dice) {
    String first = dice.oneOf(setup.ids());
    String second = dice.oneOf(setup.ids());
    return model.slot(first).attempt != null ? first : second;
  }

  void log(String line) {
    log.add("%4d  %s".formatted(model.now, line));
  }

  /** Logs a call, and checks its result. */
  void called(String call, Object actual, Object expected) {
    log(call + " -> " + actual);
    expect(call, actual, expected);
  }

  void handedOut(String call, List<Message> batch, List<Seen> expected) {
    called(call, Seen.of(batch), expected);
    if (!batch.isEmpty()) {
      Message first = batch.get(0);
      Long last = lastTokenByShard.put(setup.shardOf(first.id()), first.token());
      expect("the token has increased", first.token() > (last == null ? 0 : last), true);
    }
    batch.forEach(this::checkSequence);
  }

  /** The model cannot foresee a sequence, so it learns each from the first attempt. */
  private void checkSequence(Message message) {
    if (!setup.counts()) {
      expect("the sequence of " + message.id(), message.sequence(), 0L);
      return;
    }
    Slot slot = model.slot(message.id());
    Entry run = slot.attempt.run;
    if (run.sequence == 0) {
      expect(
          "the sequence of " + slot.id + " has increased",
          message.sequence() > slot.lastSequence,
          true);
      run.sequence = message.sequence();
      slot.lastSequence = run.sequence;
    }
    expect("the sequence of " + slot.id, message.sequence(), run.sequence);
  }

  static void expect(String what, Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError(
          "%s%n  the queue: %s%n  the model: %s".formatted(what, actual, expected));
    }
  }

  @Override
  public void close() {
    calls.forEach(call -> call.worker().close());
    queue.delete();
    queue.close();
  }
}
