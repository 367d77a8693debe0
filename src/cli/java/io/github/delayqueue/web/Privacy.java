package io.github.delayqueue.web;

import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.CounterValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Every payload, increment and error passes here on its way to a page, and may be held back. */
record Privacy(boolean hides) {
  private static final Pattern ERROR_CLASS =
      Pattern.compile("(?:[a-z]\\w*+\\.){1,20}[A-Z][\\w$]*(?:Exception|Error)(?=[:;]|$)");

  record Increment(String name, long amount) {}

  /**
   * What a run or a letter carries.
   *
   * @param sequence null unless the increments are frozen
   */
  record Content(@Nullable Payload payload, List<Increment> increments, @Nullable String sequence) {
    boolean hasIncrements() {
      return !increments.isEmpty();
    }
  }

  /** Of a hidden error, only the name of its class is left. */
  String error(String error) {
    if (!hides) {
      return error.isEmpty() ? "(no message)" : error;
    }
    Matcher type = ERROR_CLASS.matcher(error);
    return type.lookingAt() ? type.group() + " (message hidden)" : "(message hidden)";
  }

  Content content(StoredKind kind, byte @Nullable [] stored, int maxChars) {
    CounterValue value = kind.contentOf(stored);
    String sequence = value.sequence() == 0 ? null : Long.toString(value.sequence());
    if (hides) {
      return new Content(stored == null ? null : Payload.HIDDEN, List.of(), sequence);
    }
    byte[] payload = value.payload();
    return new Content(
        payload == null ? null : Payload.of(payload, maxChars),
        value.increments().asMap().entrySet().stream()
            .map(one -> new Increment(Texts.of(one.getKey()), one.getValue()))
            .toList(),
        sequence);
  }

  /** The start of what a run carries, in one line. */
  String preview(StoredKind kind, byte @Nullable [] stored, long size) {
    if (stored == null && size == 0) {
      return "";
    } else if (hides) {
      return "(hidden)";
    } else if (stored == null) {
      return "(" + Words.count(size, "byte") + ")";
    }
    CounterValue value = kind.contentOf(stored);
    String sums = kind.hasCounters() ? Words.increments(value.increments().asMap()) + " " : "";
    String payload = value.payload() == null ? "" : Payload.briefly(value.payload());
    return Words.shorten(sums + payload, 120).replaceAll("\\s+", " ").strip();
  }
}
