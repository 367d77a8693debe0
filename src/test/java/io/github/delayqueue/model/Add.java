package io.github.delayqueue.model;

import io.github.delayqueue.Item;
import java.util.Map;

/** One add. A null time stands for the queue's own delay. */
record Add(String id, Content content, Long time, boolean asInstant) {
  static Add draw(Trial trial, Dice dice) {
    String id = trial.id(dice);
    String payload = dice.oneIn(3) ? null : "p" + dice.below(1000);
    Content content =
        trial.setup.counts()
            ? new Content(payload, Content.NO_VERSION, Sums.draw(dice, trial.setup.nearLimits()))
            : new Content(payload, dice.oneIn(3) ? Content.NO_VERSION : dice.below(6), Sums.NONE);
    boolean asInstant = dice.oneIn(3);
    long time = trial.model.now + dice.oneOf(asInstant ? -20 : 0, 0, 0, 20, 50, 90, 90);
    return new Add(id, content, dice.oneIn(4) ? null : time, asInstant);
  }

  Item item(long now) {
    Item item = Item.of(id);
    if (time != null) {
      item = asInstant ? item.at(Minutes.instant(time)) : item.after(Minutes.duration(time - now));
    }
    for (Map.Entry<String, Long> increment : content.sums().byName().entrySet()) {
      item = item.increment(increment.getKey(), increment.getValue());
    }
    item = content.payload() == null ? item : item.withPayload(content.payload());
    return content.hasVersion() ? item.withVersion(content.version()) : item;
  }

  boolean fitsInto(Model model) {
    return new AddRules(model).fits(id, content.sums());
  }

  boolean applyTo(Model model) {
    boolean isNew = new AddRules(model).add(id, content, time);
    model.changed();
    return isNew;
  }

  @Override
  public String toString() {
    return id + "=" + content + (time == null ? "" : " at " + time);
  }
}
