package io.github.delayqueue.internal.store;

import java.util.Locale;

/** The keys that a script can take. Lua knows each by its name here. */
public enum Key {
  /** The sorted set that has the queue's own name. */
  PENDING,
  META,
  PAYLOADS,
  PENDING_INFO,
  FLIGHT,
  LEASES,
  DEAD,
  LETTERS,
  DEATHS,
  LARGE,
  RUN_INFO,
  WAITING,
  CLAIMS,
  VERSIONS,
  FORGETTING,
  STOPPED,
  GROUP_IDS,
  GROUP_TURNS,
  GROUP_HELD,
  GROUP_RATES,
  WORKERS,
  HISTORY,
  /** Never exists: see not_while_migrating.lua. */
  ABSENT,
  LOCK,
  /** Says who holds the lock. */
  HOLDER,
  /** Holds the last reply to one caller, so each caller has its own. */
  RECEIPT,
  /** Orders the writes of a {@link Turn}. It comes last, and is left out for any other write. */
  TURN;

  /** The end of its name in Redis. */
  String suffix() {
    return switch (this) {
      case PENDING_INFO -> "marks";
      case RUN_INFO -> "notes";
      // An application may have a key of its own with one of the plain words.
      case WORKERS -> "reported_workers";
      case HISTORY -> "reported_counts";
      default -> name().toLowerCase(Locale.ROOT);
    };
  }

  public boolean holdsQueueData() {
    return compareTo(LOCK) < 0;
  }
}
