package io.github.delayqueue.model;

import io.github.delayqueue.PartialFailureException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How a handler ends each id, and what it throws to do so. That is null if it returns. */
record Verdict(Map<String, Ending> endings, RuntimeException exception) {
  static Verdict draw(Dice dice, List<String> batch, Model model) {
    boolean isPartial = dice.oneIn(batch.size() > 1 ? 2 : 5);
    Ending ofAll = Ending.ofHandler(dice);
    Map<String, Ending> endings = new TreeMap<>();
    Map<String, RuntimeException> failures = new HashMap<>();
    for (String id : batch) {
      Ending ending = isPartial ? Ending.ofHandler(dice) : ofAll;
      endings.put(id, ending);
      if (ending.kind() != Ending.Kind.ACK) {
        failures.put(id, ending.exception());
      }
    }
    if (failures.isEmpty()) {
      return new Verdict(endings, null);
    }
    model.metIf(failures.size() < batch.size(), Case.PARTIAL_FAILURE);
    return new Verdict(
        endings, isPartial ? new PartialFailureException(failures) : ofAll.exception());
  }

  Ending of(Attempt attempt) {
    return endings.get(attempt.run.id);
  }

  @Override
  public String toString() {
    return (exception instanceof PartialFailureException ? "partial " : "") + endings;
  }
}
