package io.github.delayqueue.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.CounterValue;
import io.github.delayqueue.internal.store.Increments;
import org.jspecify.annotations.Nullable;

/**
 * The kind of a queue, as its stamp or its export gives it.
 *
 * @param separator what ends the group in an id, or null if there are no groups
 */
public record StoredKind(boolean hasCounters, @Nullable Character separator) {
  public static final StoredKind ORDINARY = new StoredKind(false, null);
  public static final StoredKind COUNTERS = new StoredKind(true, null);

  /** The {@code label} names the separator's source in an error. */
  public static StoredKind groupedBy(String separator, String label) {
    Checks.utf8(separator, label);
    if (separator.length() != 1) {
      throw new IllegalArgumentException(
          label + " must be one character, but is " + Log.quote(separator));
    }
    return new StoredKind(false, separator.charAt(0));
  }

  public boolean hasGroups() {
    return separator != null;
  }

  /** The word for scripts. */
  public String code() {
    if (hasCounters) {
      return "counters";
    }
    return hasGroups() ? "groups" : "ordinary";
  }

  public String describe() {
    if (hasCounters) {
      return "a counter queue";
    }
    return hasGroups()
        ? "a queue that is grouped by " + Log.quote(String.valueOf(separator))
        : "an ordinary queue";
  }

  /** Reads the payload of a run or a letter. Only a counter queue stores more than the user's. */
  public CounterValue contentOf(byte @Nullable [] stored) {
    return hasCounters ? CounterValue.parse(stored) : new CounterValue(0, Increments.NONE, stored);
  }

  /** The index of the groups needs a byte that no id has, and UTF-8 leaves it one. */
  void checkId(byte[] id) {
    if (hasGroups() && Words.textOf(id).isEmpty()) {
      throw new IllegalArgumentException(
          "a grouped queue takes only ids that are UTF-8 text, and "
              + Log.quote(new String(id, UTF_8))
              + " is not");
    }
  }
}
