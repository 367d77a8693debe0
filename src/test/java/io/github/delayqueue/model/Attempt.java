package io.github.delayqueue.model;

/** A run that somebody holds, or that waits beside the pending entry of its id. */
final class Attempt {
  final Entry run;

  /** What was handed out. The run itself changes once the attempt has ended. */
  final Seen seen;

  final boolean waits;

  /** Orders the waiting attempts by when they began to wait. */
  long serial;

  long expiry;
  boolean removed;

  /** How its series goes on if it dies. */
  Next nextIfItDies = Next.NOT_RECURRING;

  private Attempt(Entry run, boolean waits, long expiry) {
    this.run = run;
    this.waits = waits;
    this.expiry = expiry;
    seen = run.seen();
  }

  static Attempt held(Entry run, long expiry) {
    return new Attempt(run, false, expiry);
  }

  static Attempt waiting(Entry run) {
    return new Attempt(run, true, Long.MAX_VALUE);
  }

  boolean isExtra() {
    return run.role == Entry.Role.EXTRA;
  }
}
