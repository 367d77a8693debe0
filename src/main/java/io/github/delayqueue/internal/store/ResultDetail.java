package io.github.delayqueue.internal.store;

/** What a caller needs to know of its adds. */
public enum ResultDetail {
  EACH,
  /** Only the count of each kind of result is right. */
  COUNTS
}
