package io.github.delayqueue;

/**
 * What one dequeue of a shard found.
 *
 * @param waitMicros the time until another look is worthwhile
 */
record Look(Status status, Batch batch, long waitMicros) {
  /** What a dequeue asks for. */
  record Request(Mode mode, long offsetMillis, long lingerMillis) {
    Request withoutLinger() {
      return new Request(mode, offsetMillis, 0);
    }
  }

  enum Mode {
    POLL,
    CLAIM,
    PEEK
  }

  enum Status {
    /** There is a batch, or a time to wait. */
    DONE,
    /** Follow-ups were parked, and there may be more. */
    AGAIN,
    /** Leases have expired. */
    RECLAIM
  }

  static Look nothingFor(long waitMicros) {
    return new Look(Status.DONE, Batch.EMPTY, waitMicros);
  }
}
