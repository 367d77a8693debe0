package io.github.delayqueue.model;

import io.github.delayqueue.Item;
import java.util.ArrayList;
import java.util.List;

/** What a producer does. */
final class AddSteps {
  private AddSteps() {}

  /** A null time stands for the queue's own delay. */
  private record Add(String id, Content content, Long time, boolean asInstant) {
    static Add draw(Trial trial, Dice dice) {
      String id = trial.id(dice);
      String payload = dice.oneIn(3) ? null : "p" + dice.below(1000);
      long version = dice.oneIn(3) ? Content.NO_VERSION : dice.below(6);
      boolean asInstant = dice.oneIn(3);
      long time = trial.model.now + dice.oneOf(asInstant ? -20 : 0, 0, 0, 20, 50, 90, 90);
      return new Add(id, new Content(payload, version), dice.oneIn(4) ? null : time, asInstant);
    }

    Item item(long now) {
      Item item = Item.of(id);
      if (time != null) {
        item =
            asInstant ? item.at(Minutes.instant(time)) : item.after(Minutes.duration(time - now));
      }
      item = content.payload() == null ? item : item.withPayload(content.payload());
      return content.hasVersion() ? item.withVersion(content.version()) : item;
    }

    boolean applyTo(Model model) {
      return new AddRules(model).add(id, content, time);
    }

    @Override
    public String toString() {
      return id + "=" + content + (time == null ? "" : " at " + time);
    }
  }

  static void add(Trial trial, Dice dice) {
    add(trial, dice, Add.draw(trial, dice));
  }

  /** An add whose time is likely to come after the backoff of the id's attempt. */
  static void addFollowUp(Trial trial, Dice dice) {
    Add any = Add.draw(trial, dice);
    Long time = dice.oneIn(3) ? null : trial.model.now + dice.oneOf(50, 90, 150);
    add(trial, dice, new Add(any.id, any.content, time, any.asInstant));
  }

  private static void add(Trial trial, Dice dice, Add add) {
    Trial.View view = trial.view(dice);
    trial.called(
        view + "add " + add, view.queue().add(add.item(trial.model.now)), add.applyTo(trial.model));
  }

  static void addAll(Trial trial, Dice dice) {
    List<Add> adds = List.of(Add.draw(trial, dice), Add.draw(trial, dice), Add.draw(trial, dice));
    List<Item> items = adds.stream().map(add -> add.item(trial.model.now)).toList();
    trial.called("addAll " + adds, trial.queue.addAll(items), countNew(adds, trial.model));
  }

  static void addBatch(Trial trial, Dice dice) {
    List<String> ids = List.of(trial.id(dice), trial.id(dice), trial.id(dice));
    long delay = dice.oneOf(0, 20, 50);
    List<Add> adds = new ArrayList<>();
    ids.forEach(id -> adds.add(new Add(id, Content.EMPTY, trial.model.now + delay, false)));
    trial.called(
        "addBatch " + adds,
        trial.queue.addBatch(ids, Minutes.duration(delay)),
        countNew(adds, trial.model));
  }

  private static int countNew(List<Add> adds, Model model) {
    int count = 0;
    for (Add add : adds) {
      count += add.applyTo(model) ? 1 : 0;
    }
    return count;
  }
}
