package io.github.delayqueue.internal.store;

import java.util.List;
import java.util.Map;

/** What became of ids that were to be settled, with settle.lua's character for each. */
public record SettleResult(List<Entry> entries, String results) {
  /** An entry without a result was not held. */
  public static SettleResult of(List<Entry> entries, Map<Entry, Character> results) {
    StringBuilder inOrder = new StringBuilder();
    entries.forEach(entry -> inOrder.append(results.getOrDefault(entry, Outcome.LEFT)));
    return new SettleResult(entries, inOrder.toString());
  }

  public static SettleResult acked(List<Entry> entries) {
    return new SettleResult(entries, String.valueOf(Outcome.ACKED).repeat(entries.size()));
  }

  public static SettleResult notHeld(List<Entry> entries) {
    return new SettleResult(entries, String.valueOf(Outcome.LEFT).repeat(entries.size()));
  }

  /** Whether the lease still held every one of them. */
  public boolean allHeld() {
    return results.indexOf(Outcome.LEFT) < 0;
  }

  public SettleResult only(int index) {
    return new SettleResult(List.of(entries.get(index)), results.substring(index, index + 1));
  }

  public void tell(Events events) {
    events.acked(count(Outcome.ACKED));
    events.retried(count(Outcome.RETRIED) + count(Outcome.RETRIED_FREE));
    for (int i = 0; i < results.length(); i++) {
      if (results.charAt(i) == Outcome.DIED) {
        events.dead(entries.get(i).id());
      }
    }
  }

  private int count(char code) {
    int count = 0;
    for (int i = 0; i < results.length(); i++) {
      count += results.charAt(i) == code ? 1 : 0;
    }
    return count;
  }
}
