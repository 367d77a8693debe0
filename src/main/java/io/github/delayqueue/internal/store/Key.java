package io.github.delayqueue.internal.store;

/** The keys that a script can take. Lua knows each by its name here. */
public enum Key {
  /** The sorted set that has the queue's own name. */
  PENDING,
  META,
  PAYLOADS,
  MARKS,
  FLIGHT,
  LEASES,
  DEAD,
  LETTERS,
  DEATHS,
  LARGE,
  NOTES,
  WAITING,
  CLAIMS,
  VERSIONS,
  FORGETTING,
  STOPPED,
  /**
   * Never exists. While a slot migrates, Redis starts a script only if all of its keys exist, and
   * fails it halfway if it uses a key that it has emptied. With this key it waits for the end.
   */
  ABSENT,
  LOCK,
  /** Says who holds the lock. */
  HOLDER,
  /** Holds the last reply to one caller, so each caller has its own. */
  RECEIPT,
  /** Orders the writes of a {@link Turn}. It comes last, and is left out for any other write. */
  TURN;

  public boolean holdsQueueData() {
    return compareTo(LOCK) < 0;
  }
}
