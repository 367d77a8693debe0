package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.store.Addition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The adds of one id in a {@link MergeWindow}, as the one add that Redis will get. Not thread-safe.
 *
 * <p>The first add has a future of its own, since only it can make the id pending. The later ones
 * share one, so that memory does not grow with their number. A later add gets a new future, which
 * counts towards the window's limit, only if it needs more memory than those before: because its
 * payload is longer, or because the shared future already holds a callback.
 */
final class MergedAdd {
  final long openedNanos = System.nanoTime();
  final AddFuture first;

  private final byte[] id;
  private final @Nullable DueTime time;
  private AddFuture last;
  private byte[] payload;
  private boolean ownsPayload;
  private int longestPayload;
  private long version;

  MergedAdd(Addition add, AddFuture future) {
    id = add.id();
    time = add.time();
    first = future;
    last = future;
    payload = payloadOf(add);
    longestPayload = payload.length;
    version = add.version();
  }

  boolean canMerge(Addition add) {
    return (version == Addition.NO_VERSION) == (add.version() == Addition.NO_VERSION);
  }

  /** Merges an add that needs no further memory, and returns its future. Otherwise returns null. */
  @Nullable AddFuture mergeInPlace(Addition add, Backlog backlog) {
    if (!canMerge(add) || payloadOf(add).length > longestPayload) {
      return null;
    } else if (!last.isShared()) {
      // The first add has paid for this future too.
      return merge(add, backlog.admitForFree(), 0);
    } else if (!last.canBeShared()) {
      return null;
    }
    absorb(add);
    return last;
  }

  AddFuture merge(Addition add, Backlog.Account account, int bytes) {
    last = last.appendShared(account, bytes);
    absorb(add);
    return last;
  }

  Addition addition() {
    return new Addition(id, payload, time, version);
  }

  /** What its futures count towards the window's limit. */
  long bytes() {
    long bytes = 0;
    for (AddFuture future = first; future != null; future = future.next) {
      bytes += future.bytes;
    }
    return bytes;
  }

  private void absorb(Addition add) {
    if (add.version() < version) {
      last.staleAdds++;
      return;
    }
    last.mergedAdds++;
    version = add.version();
    byte[] newest = payloadOf(add);
    // A payload that is kept until the next report outlives young collections. Copying it into an
    // array that is already old spares the garbage collector most of its work.
    if (ownsPayload && newest.length == payload.length) {
      System.arraycopy(newest, 0, payload, 0, newest.length);
    } else {
      payload = newest.clone();
      ownsPayload = true;
      longestPayload = Math.max(longestPayload, newest.length);
    }
  }

  private static byte[] payloadOf(Addition add) {
    return Objects.requireNonNull(add.payload());
  }
}
