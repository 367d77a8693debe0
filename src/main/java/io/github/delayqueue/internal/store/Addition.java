package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.DueTime;
import org.jspecify.annotations.Nullable;

/**
 * One id to add.
 *
 * @param time null for the queue's own delay
 * @param version zero or more, or {@link #NO_VERSION}
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
public record Addition(
    byte[] id,
    byte @Nullable [] payload,
    @Nullable DueTime time,
    long version,
    Increments increments) {
  public static final long NO_VERSION = -1;

  public static Addition of(String id) {
    return new Addition(Checks.id(id, "id"), null, null, NO_VERSION, Increments.NONE);
  }

  public Addition withPayload(byte[] newPayload) {
    return new Addition(id, newPayload, time, version, increments);
  }

  public Addition withTime(DueTime newTime) {
    return new Addition(id, payload, newTime, version, increments);
  }

  public Addition withVersion(long newVersion) {
    return new Addition(id, payload, time, newVersion, increments);
  }

  public Addition withIncrements(Increments newIncrements) {
    return new Addition(id, payload, time, version, newIncrements);
  }

  /** Whether it gives its id nothing to store but a time and a version. */
  public boolean isBare() {
    return payload == null && increments.count() == 0;
  }

  /** The bytes that it takes in a write. */
  public int size() {
    return id.length + (payload == null ? 0 : payload.length) + increments.size();
  }
}
