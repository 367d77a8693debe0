package io.github.delayqueue.internal.store;

/** What a queue's history counts for each minute. The order is stored. */
public enum Count {
  ADDED,
  MERGED,
  STALE,
  ACKED,
  RETRIED,
  DIED
}
