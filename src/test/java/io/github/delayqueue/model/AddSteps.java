package io.github.delayqueue.model;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** What a producer does. */
final class AddSteps {
  /** Stands for the result of a call that threw because of a limit. */
  static final String REFUSED = "refused";

  private AddSteps() {}

  static void add(Trial trial, Dice dice) {
    add(trial, dice, Add.draw(trial, dice));
  }

  /** An add whose time is likely to come after the backoff of the id's attempt. */
  static void addFollowUp(Trial trial, Dice dice) {
    Add any = Add.draw(trial, dice);
    Long time = dice.oneIn(3) ? null : trial.model.now + dice.oneOf(50, 90, 150);
    add(trial, dice, new Add(any.id(), any.content(), time, any.asInstant()));
  }

  private static void add(Trial trial, Dice dice, Add add) {
    Trial.View view = trial.view(dice);
    trial.called(
        view + "add " + add,
        resultOf(() -> view.queue().add(add.item(trial.model.now))),
        expectedOf(add, trial.model));
  }

  static void addAll(Trial trial, Dice dice) {
    List<Add> adds = List.of(Add.draw(trial, dice), Add.draw(trial, dice), Add.draw(trial, dice));
    List<Item> items = adds.stream().map(add -> add.item(trial.model.now)).toList();
    trial.called(
        "addAll " + adds,
        resultOf(() -> trial.queue.addAll(items)),
        expectedOfAll(adds, trial.model));
  }

  static void addBatch(Trial trial, Dice dice) {
    List<String> ids = List.of(trial.id(dice), trial.id(dice), trial.id(dice));
    long delay = dice.oneOf(0, 20, 50);
    List<Add> adds = new ArrayList<>();
    ids.forEach(id -> adds.add(new Add(id, Content.EMPTY, trial.model.now + delay, false)));
    trial.called(
        "addBatch " + adds,
        trial.queue.addBatch(ids, Minutes.duration(delay)),
        expectedOfAll(adds, trial.model));
  }

  static Object expectedOf(Add add, Model model) {
    return add.fitsInto(model) ? add.applyTo(model) : REFUSED;
  }

  /** A bulk call applies its other adds before it throws. */
  private static Object expectedOfAll(List<Add> adds, Model model) {
    List<Object> results = new ArrayList<>();
    adds.forEach(add -> results.add(expectedOf(add, model)));
    int refused = Collections.frequency(results, REFUSED);
    model.metIf(refused > 0 && refused < adds.size(), Case.BULK_ADD_PARTLY_REFUSED);
    return refused > 0 ? REFUSED : Collections.frequency(results, true);
  }

  private static Object resultOf(Supplier<Object> call) {
    try {
      return call.get();
    } catch (DelayQueueException failure) {
      return refusal(failure);
    }
  }

  static String refusal(Throwable failure) {
    if (failure instanceof DelayQueueException refusal && !refusal.isTransient()) {
      return REFUSED;
    }
    throw new AssertionError("An add failed: " + failure, failure);
  }
}
