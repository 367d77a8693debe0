package io.github.delayqueue.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Random steps on a new queue. */
record Sequence(Setup setup, List<Step> steps) {
  private static final int STEPS_PER_FULL_COMPARISON = 8;

  /** Each step has its own seed, so that it makes the same choices when others are left out. */
  record Step(Action action, long seed) {}

  /** The failure is null if the queue agreed with the model. */
  record Result(List<String> log, int stepsTaken, Set<Case> casesMet, Throwable failure) {}

  static Sequence draw(Kind kind, long seed) {
    Dice dice = new Dice(seed);
    Setup setup = Setup.draw(kind, dice);
    // Each sequence favours some actions and lacks others, which takes it to rarer states.
    List<Action> urn = new ArrayList<>();
    for (Action action : Action.values()) {
      if (action.leftOutFor.contains(kind)) {
        continue;
      }
      int factor = action == Action.ADD ? dice.oneOf(1, 2) : dice.oneOf(0, 1, 1, 2, 3);
      urn.addAll(Collections.nCopies(action.weight * factor, action));
    }
    return new Sequence(
        setup,
        Stream.generate(() -> new Step(dice.oneOf(urn), dice.seed()))
            .limit(60L + dice.below(61))
            .toList());
  }

  Sequence without(int from, int to) {
    List<Step> rest = new ArrayList<>(steps);
    rest.subList(from, to).clear();
    return new Sequence(setup, rest);
  }

  Result run() throws InterruptedException {
    Model model = new Model(setup);
    List<String> log = new ArrayList<>();
    int taken = 0;
    try (Trial trial = new Trial(model, log)) {
      for (Step step : steps) {
        Dice dice = new Dice(step.seed);
        if (dice.oneIn(16) || step.action.isPromising.test(model)) {
          step.action.effect.apply(trial, dice);
          model.changed();
          Reads.compareCountsAndOneId(trial, dice);
          if (++taken % STEPS_PER_FULL_COMPARISON == 0) {
            Reads.compareEveryId(trial);
          }
        }
      }
      Reads.compareEveryId(trial);
      // The cases of the drain are the same in most sequences, and must not hide a blind run.
      Set<Case> casesMet = Set.copyOf(model.casesMet);
      drain(trial);
      return new Result(log, taken, casesMet, null);
    } catch (AssertionError | RuntimeException failure) {
      return new Result(log, taken, model.casesMet, failure);
    }
  }

  /** Brings out the runs that no read shows, such as a waiting attempt. */
  private static void drain(Trial trial) throws InterruptedException {
    trial.model.advance(1000);
    while (trial.model.hasRun()) {
      takeOut(trial);
    }
    trial.called(
        "purge all",
        trial.queue.deadLetters().purgeAll(),
        new LetterRules(trial.model).purge(trial.setup.ids()));
    takeOut(trial);
    if (trial.setup.shards() == 1) {
      Reads.expectNothingLeft(trial);
    }
    if (trial.setup.kind() == Kind.GROUPS) {
      GroupKeys.expectAllToExpire(trial);
    }
  }

  private static void takeOut(Trial trial) throws InterruptedException {
    if (trial.setup.kind() == Kind.ORDINARY) {
      LeaseSteps.poll(trial, new Dice(0));
    } else {
      trial.model.advance(10); // For the rate limits.
      LeaseSteps.claimAndAck(trial, new Dice(0));
    }
  }
}
