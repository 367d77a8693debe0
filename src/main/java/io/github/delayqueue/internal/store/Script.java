package io.github.delayqueue.internal.store;

import java.util.Locale;

/** The library's Lua scripts. Each has the name of its file. */
@SuppressWarnings("ImmutableEnumChecker") // A ScriptText only caches its text.
public enum Script implements ScriptText.Owner {
  OPEN,
  ADD_PLAIN,
  ADD,
  DEQUEUE,
  DEQUEUE_WAITING,
  DEQUEUE_GROUPED,
  ACK,
  SETTLE,
  RECLAIM,
  RENEW,
  EXTEND,
  REMOVE,
  RESCHEDULE,
  RUN_NOW,
  FORGET_VERSION,
  CLEAR,
  MAKE_DUE,
  END_WAITING,
  PAUSE,
  FIND,
  LATEST,
  RANK,
  LIST,
  STATS,
  LIST_DEAD,
  TAKE_DEAD,
  TRIM_DEAD,
  REPORT,
  FREE_RECEIPT,
  DELETE,
  LOCK_ACQUIRE,
  LOCK_EXTEND,
  LOCK_RELEASE;

  private final ScriptText text = new ScriptText(name().toLowerCase(Locale.ROOT));

  @Override
  public ScriptText text() {
    return text;
  }
}
