package io.github.delayqueue.model;

/** The kinds of queue. */
enum Kind {
  ORDINARY,
  COUNTERS,
  GROUPS
}
