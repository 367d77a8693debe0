package io.github.delayqueue.internal.work;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.internal.base.ErrorText;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.RetryRule;
import io.github.delayqueue.internal.consume.Backoff;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.NextRun;
import io.github.delayqueue.internal.store.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the user's code for some claimed ids, and decides what becomes of each. */
final class HandlerCall {
  /** Whether the call tests if an outage is over. */
  enum Purpose {
    ATTEMPT,
    PROBE
  }

  final Claim claim;
  final List<Entry> entries;
  final Purpose purpose;
  private final Work work;
  private final RetryRule retry;

  /** For ids on their last attempt, the next run as Redis has it. */
  private final Map<Entry, NextRun> storedNext = new ConcurrentHashMap<>();

  /** The dead letters of the ids whose payloads cannot be decoded. */
  private volatile Map<Entry, Outcome> undecodable = Map.of();

  /** What the user's code has done, for the listeners. Only the handler's thread adds to it. */
  private final List<Consumer<Events>> news = new ArrayList<>(1);

  HandlerCall(Work work, RetryRule retry, Claim claim, List<Entry> entries, Purpose purpose) {
    this.work = work;
    this.retry = retry;
    this.claim = claim;
    this.entries = entries;
    this.purpose = purpose;
  }

  /** The ids that the handler gets. Until the payloads are decoded, these are all ids. */
  List<Entry> decodable() {
    Map<Entry, Outcome> dead = undecodable;
    return dead.isEmpty() ? entries : entries.stream().filter(e -> !dead.containsKey(e)).toList();
  }

  /** {@code stillHeld} is asked just before the handler begins. */
  Ending run(Patience patience, BooleanSupplier stillHeld, HandlerThread thread) {
    Ending ending = decodeAndHandle(patience, stillHeld, thread);
    return ending.with(undecodable);
  }

  /** Comes after {@link #run} has returned. */
  void tell(Events events) {
    news.forEach(event -> event.accept(events));
  }

  private Ending decodeAndHandle(
      Patience patience, BooleanSupplier stillHeld, HandlerThread thread) {
    Handler.Input input;
    try {
      input = work.handler().decode(entries);
      if (!input.undecodable().isEmpty()) {
        reject(input.undecodable(), thread);
      }
      if (input.entries().isEmpty()
          || (work.next() != null && !prepareLastRuns(patience))
          || !stillHeld.getAsBoolean()) {
        return Ending.untried(entries);
      }
    } catch (Throwable failure) {
      Ending.Kind kind =
          Backoff.namesItsCure(failure) ? Ending.Kind.NOTHING : Ending.Kind.WHOLE_FAILURE;
      return failEach(failure, kind, backoffFor(thread));
    }
    try {
      handle(input);
    } catch (PartialFailureException partial) {
      Map<String, Throwable> errors = partial.failures();
      boolean namesOnlyOurs =
          input.entries().stream()
              .map(Entry::id)
              .collect(Collectors.toSet())
              .containsAll(errors.keySet());
      return namesOnlyOurs
          ? judge(entry -> errors.get(entry.id()), partial, backoffFor(thread))
          : failEach(partial, Ending.Kind.SUCCESS, backoffFor(thread));
    } catch (Throwable failure) {
      return Backoff.namesItsCure(failure)
          ? judge(entry -> failure, failure, backoffFor(thread))
          : failEach(failure, Ending.Kind.WHOLE_FAILURE, backoffFor(thread));
    }
    return work.next() == null ? Ending.SUCCESS : judge(entry -> null, null, backoffFor(thread));
  }

  private void handle(Handler.Input input) throws Exception {
    long start = System.nanoTime();
    try {
      input.body().run();
    } catch (Throwable failure) {
      recordHandled(input, System.nanoTime() - start, failure);
      throw failure;
    }
    recordHandled(input, System.nanoTime() - start, null);
  }

  private void recordHandled(Handler.Input input, long nanos, @Nullable Throwable failure) {
    news.add(events -> events.handled(input.entries(), nanos, failure));
  }

  /** Makes each id a dead letter, whatever becomes of the others. */
  private void reject(Map<Entry, RuntimeException> errors, HandlerThread thread) {
    if (thread.stopReason() != HandlerThread.StopReason.NONE) {
      // The codec may have failed only because the worker interrupted it.
      throw errors.values().iterator().next();
    }
    Map<Entry, Outcome> letters = new HashMap<>();
    errors.forEach(
        (entry, error) -> {
          Outcome letter = Outcome.of(Outcome.Action.DIE, ErrorText.of(error));
          letters.put(entry, letter.withNext(nextIfKnown(entry)));
          news.add(events -> events.error(error));
        });
    undecodable = letters;
  }

  /** The function may need the payload too. The series then stops until its letter is redriven. */
  private NextRun nextIfKnown(Entry entry) {
    try {
      return nextOf(entry);
    } catch (Throwable nextFailed) {
      return NextRun.UNKNOWN;
    }
  }

  /** For a handler that has not come back. This runs none of the user's code. */
  Ending timedOut() {
    return failEach(timeLimit(), Ending.Kind.WHOLE_FAILURE, claim.newBackoff()).with(undecodable);
  }

  private TimeoutException timeLimit() {
    return new TimeoutException("the handler ran for over " + work.maxHandlingMillis() + " ms");
  }

  /** The error of an interrupted handler cannot know why it was interrupted. */
  private Backoff backoffFor(HandlerThread thread) {
    Backoff backoff = claim.newBackoff();
    if (thread.stopReason() == HandlerThread.StopReason.TIME_LIMIT) {
      backoff.blame(timeLimit());
    }
    return backoff;
  }

  /** Any process may find the lease expired, and must then be able to go on with the series. */
  private boolean prepareLastRuns(Patience patience) {
    for (Entry entry : decodable()) {
      if (retry.isLast(entry.attempt())) {
        NextRun next = nextOf(entry);
        try {
          if (!claim.prepareLastRun(entry, next, patience)) {
            return false;
          }
        } catch (DelayQueueException e) {
          return false;
        }
        storedNext.put(entry, next);
      }
    }
    return true;
  }

  private Ending failEach(Throwable failure, Ending.Kind kind, Backoff backoff) {
    Map<Entry, Outcome> outcomes = new HashMap<>();
    for (Entry entry : entries) {
      Outcome outcome = backoff.failed(entry, failure);
      outcomes.put(entry, outcome.withNext(knownNext(entry)));
    }
    return new Ending(outcomes, failure, kind);
  }

  /** The handler has reached whatever it writes to. An id without an error is acked. */
  private Ending judge(
      Function<Entry, @Nullable Throwable> errorOf, @Nullable Throwable thrown, Backoff backoff) {
    Map<Entry, Outcome> outcomes = new HashMap<>();
    Throwable failure = null;
    boolean allAreSnoozed = true;
    int withoutNext = 0;
    List<Entry> handled = decodable();
    for (Entry entry : handled) {
      Throwable error = errorOf.apply(entry);
      Outcome outcome = error == null ? Outcome.ACK : backoff.failed(entry, error);
      allAreSnoozed &= error instanceof SnoozeException;
      failure = outcome.error() == null ? failure : thrown;
      NextRun next = knownNext(entry);
      try {
        boolean needsNext =
            error == null
                || (outcome.action() == Outcome.Action.DIE && !storedNext.containsKey(entry));
        next = needsNext ? nextOf(entry) : next;
      } catch (Throwable nextFailed) {
        outcome = backoff.failed(entry, nextFailed);
        failure = failure == null ? nextFailed : failure;
        withoutNext += Backoff.namesItsCure(nextFailed) ? 0 : 1;
      }
      outcomes.put(entry, outcome.withNext(next));
    }
    if (withoutNext == handled.size()) {
      // The function may read a database too, whose outage must not stop the series.
      return new Ending(outcomes, failure, Ending.Kind.WHOLE_FAILURE);
    }
    return new Ending(outcomes, failure, allAreSnoozed ? Ending.Kind.NOTHING : Ending.Kind.SUCCESS);
  }

  private NextRun knownNext(Entry entry) {
    return work.next() == null
        ? NextRun.NOT_RECURRING
        : storedNext.getOrDefault(entry, NextRun.UNKNOWN);
  }

  private NextRun nextOf(Entry entry) {
    if (work.next() == null) {
      return NextRun.NOT_RECURRING;
    }
    return entry.isExtraRun() ? NextRun.NONE : NextRun.of(work.next().apply(entry));
  }
}
