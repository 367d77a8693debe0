package io.github.delayqueue.model;

/** What a consumer knows about the run after this one. Only {@code AT} has a time. */
record Next(Kind kind, long time) {
  enum Kind {
    /** The consumer has no function. */
    NOT_RECURRING,
    AT,
    /** The function gave an empty result. */
    END,
    /** The function has given no result. */
    UNKNOWN
  }

  static final Next NOT_RECURRING = new Next(Kind.NOT_RECURRING, 0);
  static final Next END = new Next(Kind.END, 0);
  static final Next UNKNOWN = new Next(Kind.UNKNOWN, 0);

  static Next at(long time) {
    return new Next(Kind.AT, time);
  }
}
