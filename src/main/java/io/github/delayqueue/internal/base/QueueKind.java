package io.github.delayqueue.internal.base;

/** What a queue is for. Its first write fixes that. Lua knows the last two by their names here. */
public enum QueueKind {
  ORDINARY,
  COUNTERS,
  GROUPED;

  /** Throws if the {@code feature} is asked of the kind that refuses it. */
  public void refuse(QueueKind refusing, String feature, String reason) {
    if (this == refusing) {
      throw new UnsupportedOperationException(refusal(feature, reason));
    }
  }

  /** Says that this kind has no such feature. */
  public String refusal(String feature, String reason) {
    String queue =
        switch (this) {
          case ORDINARY -> "an ordinary queue";
          case COUNTERS -> "a counter queue";
          case GROUPED -> "a grouped queue";
        };
    return queue + " refuses " + feature + ", because " + reason;
  }
}
