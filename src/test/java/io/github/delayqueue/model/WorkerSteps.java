package io.github.delayqueue.model;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What runs a handler: a worker, with or without {@code recur}, and a flush. */
final class WorkerSteps {
  private WorkerSteps() {}

  /**
   * One call of a handler.
   *
   * @param rejections the steps that settle the attempts which the handler does not get
   */
  record Call(
      SteppedWorker worker,
      HandlerRules rules,
      List<Attempt> attempts,
      List<Runnable> rejections) {}

  /** A worker claims, and its handler ends at once. */
  static void work(Trial trial, Dice dice) throws InterruptedException {
    int before = trial.calls.size();
    begin(trial, dice);
    if (trial.calls.size() > before) {
      end(trial, dice, trial.calls.get(0));
    }
  }

  /** A worker claims, and its handler runs until a later step ends it. */
  static void begin(Trial trial, Dice dice) throws InterruptedException {
    long offset = dice.oneOf(trial.setup.offsets());
    boolean takesTasks = dice.oneIn(2) || trial.setup.kind() == Kind.GROUPS;
    boolean recurs = !dice.oneIn(8) && trial.setup.hasSeries();
    boolean isTyped = dice.oneIn(5);
    String name =
        (offset == 0 ? "" : "offset " + offset + ": ")
            + (isTyped ? "typed " : "")
            + (takesTasks ? "task worker" : "batch worker")
            + (recurs ? " with recur" : "");
    DelayQueue.Builder builder =
        trial.setup.builder(trial.queue.name()).offset(Minutes.duration(offset));
    HandOutRules handOut = new HandOutRules(trial.model);
    Offer offer = handOut.offer(trial.model.now - offset, takesTasks ? 1 : Setup.BATCH_SIZE);
    if (offer.isEmpty()) {
      // A worker does not tell when it has found nothing, so a claim checks that in its place.
      try (DelayQueue queue = builder.clock(trial.clock).build()) {
        List<Message> batch =
            queue.claim(Duration.ZERO).map(lease -> lease.batch().messages()).orElse(List.of());
        trial.handedOut(name, batch, List.of());
      }
      return;
    }
    Call call =
        new Call(
            new SteppedWorker(builder, trial.clock),
            new HandlerRules(trial.model, recurs, offset),
            new ArrayList<>(),
            new ArrayList<>());
    trial.calls.add(0, call);
    Map<String, Answer> answers = drawAnswers(trial, dice, offer.ids());
    boolean handlerWaits = call.worker.begin(takesTasks, isTyped, recurs, answers);
    call.attempts.addAll(handOut.claim(offer, call.worker.handedOut));
    trial.handedOut(name, call.worker.handedOut, Seen.ofAttempts(call.attempts));
    if (isTyped) {
      rejectUndecodable(call, answers);
    }
    boolean handlerMustWait = !call.attempts.isEmpty();
    for (Attempt attempt : call.attempts) {
      handlerMustWait &= call.rules.begin(attempt, answers.get(attempt.run.id));
    }
    checkRecurCalls(trial, call, answers);
    Trial.expect("the handler is called", handlerWaits, handlerMustWait);
    if (!handlerWaits) {
      dismiss(trial, call);
    }
  }

  private static void rejectUndecodable(Call call, Map<String, Answer> answers) {
    for (Attempt attempt : List.copyOf(call.attempts)) {
      Ending ending = Payloads.endingOf(attempt.seen.content());
      if (ending != null) {
        call.attempts.remove(attempt);
        call.rejections.add(call.rules.reject(attempt, ending, answers.get(attempt.run.id)));
      }
    }
  }

  static void end(Trial trial, Dice dice) {
    if (!trial.calls.isEmpty()) {
      end(trial, dice, dice.oneOf(trial.calls));
    }
  }

  private static void end(Trial trial, Dice dice, Call call) {
    Verdict verdict = Verdict.draw(dice, idsOf(call.attempts), trial.model);
    Map<String, Answer> answers = drawAnswers(trial, dice, idsOf(call.attempts));
    trial.log("handler of " + Seen.ofAttempts(call.attempts) + " ends " + verdict);
    call.worker.end(verdict.exception(), answers);
    Trial.expect(
        "what a listener hears of the call",
        call.worker.handled,
        List.of(new SteppedWorker.Handled(idsOf(call.attempts), verdict.exception())));
    for (Attempt attempt : call.attempts) {
      call.rules.end(attempt, verdict.of(attempt), answers.get(attempt.run.id));
    }
    checkRecurCalls(trial, call, answers);
    dismiss(trial, call);
  }

  /** With no time to spare, a flush makes everything due and handles one batch. */
  static void flush(Trial trial, Dice dice) throws InterruptedException {
    Trial.View view = trial.view(dice);
    new ControlRules(trial.model).makeAllDue(view.cutoff());
    Offer offer = trial.handOut.offer(view.cutoff(), Setup.BATCH_SIZE);
    // Both draws give the same verdict, so the handler can know it before the model has the batch.
    long seed = dice.seed();
    List<Message> handled = new ArrayList<>();
    boolean isEmpty =
        view.queue()
            .flush(
                batch -> {
                  handled.addAll(batch.messages());
                  Verdict verdict = Verdict.draw(new Dice(seed), batch.ids(), trial.model);
                  if (verdict.exception() != null) {
                    throw verdict.exception();
                  }
                },
                Duration.ZERO);
    List<Attempt> attempts = trial.handOut.claim(offer, handled);
    Verdict verdict = Verdict.draw(new Dice(seed), idsOf(attempts), trial.model);
    trial.handedOut(view + "flush that ends " + verdict, handled, Seen.ofAttempts(attempts));
    EndingRules rules = new EndingRules(trial.model);
    for (Attempt attempt : attempts) {
      rules.settle(attempt, verdict.of(attempt), Next.NOT_RECURRING, view.cutoff());
    }
    Trial.expect("the result of flush", isEmpty, !trial.model.hasRun());
  }

  private static List<String> idsOf(List<Attempt> attempts) {
    return attempts.stream().map(attempt -> attempt.run.id).toList();
  }

  private static Map<String, Answer> drawAnswers(Trial trial, Dice dice, List<String> ids) {
    Map<String, Answer> answers = new TreeMap<>();
    ids.forEach(id -> answers.put(id, Answer.draw(dice, trial.model.now)));
    return answers;
  }

  private static void checkRecurCalls(Trial trial, Call call, Map<String, Answer> answers) {
    List<Seen> actual = Seen.of(call.worker.recurCalls);
    actual.forEach(run -> trial.log("  recur of " + run.id() + " " + answers.get(run.id())));
    Trial.expect("the calls of recur", actual, call.rules.calls);
    call.worker.recurCalls.clear();
    call.rules.calls.clear();
  }

  private static void dismiss(Trial trial, Call call) {
    call.rejections.forEach(Runnable::run);
    trial.calls.remove(call);
    call.worker.close();
  }
}
