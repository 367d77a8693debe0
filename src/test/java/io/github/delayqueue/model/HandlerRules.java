package io.github.delayqueue.model;

import java.util.ArrayList;
import java.util.List;

/** When a worker calls its {@code recur} function, and what follows: tasks.md. */
final class HandlerRules {
  /** The runs that the function has been called for. */
  final List<Seen> calls = new ArrayList<>();

  private final Model model;
  private final EndingRules endings;
  private final boolean recurs;
  private final long offset;

  HandlerRules(Model model, boolean recurs, long offset) {
    this.model = model;
    this.recurs = recurs;
    this.offset = offset;
    endings = new EndingRules(model);
  }

  /** For a payload that cannot be decoded. Returns the step that settles its attempt. */
  Runnable reject(Attempt attempt, Ending ending, Answer answer) {
    model.met(Case.PAYLOAD_NOT_DECODED);
    if (asksAbout(attempt)) {
      calls.add(attempt.seen);
    }
    Next next = asksAbout(attempt) ? answer.next() : attempt.nextIfItDies;
    return () -> endings.settle(attempt, ending, next, model.now - offset);
  }

  /** Returns whether the handler is called. */
  boolean begin(Attempt attempt, Answer answer) {
    if (!asksAbout(attempt) || !isLast(attempt)) {
      return true;
    }
    calls.add(attempt.seen);
    attempt.nextIfItDies = answer.next();
    if (answer.failure() != null) {
      endings.settle(attempt, answer.failure(), Next.UNKNOWN, model.now - offset);
    }
    return answer.failure() == null;
  }

  void end(Attempt attempt, Ending byHandler, Answer answer) {
    Ending ending = byHandler;
    Next next = attempt.nextIfItDies;
    boolean needsAnswer =
        ending.kind() == Ending.Kind.ACK || (ending.kind() == Ending.Kind.FAIL && !isLast(attempt));
    if (asksAbout(attempt) && needsAnswer) {
      calls.add(attempt.seen);
      boolean keepsEarlierAnswer = answer.failure() != null && isLast(attempt);
      next = keepsEarlierAnswer ? next : answer.next();
      ending = answer.failure() == null ? ending : answer.failure();
    }
    endings.settle(attempt, ending, next, model.now - offset);
  }

  private boolean asksAbout(Attempt attempt) {
    return recurs && !attempt.isExtra();
  }

  private boolean isLast(Attempt attempt) {
    return attempt.seen.attempt() >= model.setup.maxAttempts();
  }
}
