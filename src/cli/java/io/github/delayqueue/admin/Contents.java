package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Letter;

/** Takes what a queue holds, from an export or for an import. */
public interface Contents {
  /** Comes before any id or letter, unless the queue is an ordinary one. */
  default void describe(StoredKind kind) {}

  void add(StoredId id);

  void add(Letter letter);
}
