package io.github.delayqueue.internal.produce;

import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Increments;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The adds of one id in a {@link MergeWindow}, as the one add that Redis will get. Not thread-safe.
 *
 * <p>The first add has a future of its own, since only it can make the id pending. The later ones
 * share one, so that memory does not grow with their number. A later add gets a new future, which
 * counts towards the window's limit, only if it needs more memory than those before: because its
 * payload is longer, or because the shared future already holds a callback.
 *
 * <p>Redis may refuse increments for their names or their size, and the other adds of the id must
 * not share that fate. So adds with other names form another <i>part</i>, which is an add of its
 * own in the same write, and a very large amount merges with nothing.
 */
final class MergedAdd {
  private static final int MAX_PARTS = Increments.MAX_NAMES;
  private static final long MAX_MERGED_SUM = 1L << 40;
  private static final long[] NO_SUMS = {};

  final long openedNanos = System.nanoTime();
  final AddFuture first;
  private final byte[] id;
  private final @Nullable DueTime time;
  private final Increments names;
  private final long[] sums;
  private AddFuture last;
  private byte @Nullable [] payload;
  private boolean ownsPayload;
  private int longestPayload;
  private long version;

  /** The number of the add that gave the payload, or of the first one. */
  private long order;

  private @Nullable MergedAdd nextPart;

  /** Each add of a window has a higher {@code number} than those before it. */
  MergedAdd(Addition add, long number, AddFuture future) {
    id = add.id();
    time = add.time();
    first = future;
    last = future;
    payload = add.payload();
    longestPayload = lengthOf(payload);
    version = add.version();
    order = number;
    names = add.increments();
    sums = names.count() == 0 ? NO_SUMS : new long[names.count()];
    Arrays.setAll(sums, names::amount);
  }

  /** The part that the add can merge into, if there is one. */
  @Nullable MergedAdd partFor(Addition add) {
    MergedAdd part = this;
    while (part != null && !part.names.hasNamesOf(add.increments())) {
      part = part.nextPart;
    }
    return part != null && part.canMerge(add) ? part : null;
  }

  /** Returns false if these adds must be sent before that part instead. */
  boolean addPart(MergedAdd added) {
    MergedAdd part = this;
    for (int count = 1; count < MAX_PARTS && !part.names.hasNamesOf(added.names); count++) {
      if (part.nextPart == null) {
        part.nextPart = added;
        return true;
      }
      part = part.nextPart;
    }
    return false;
  }

  /** The parts in the order in which to send them, so that the newest payload comes last. */
  List<MergedAdd> parts() {
    if (nextPart == null) {
      return List.of(this);
    }
    return Stream.iterate(this, Objects::nonNull, part -> part.nextPart)
        .sorted(Comparator.comparingLong(part -> part.order))
        .toList();
  }

  private boolean canMerge(Addition add) {
    for (int i = 0; i < sums.length; i++) {
      if (Math.abs(sums[i]) + Math.abs(add.increments().amount(i)) > MAX_MERGED_SUM) {
        return false;
      }
    }
    return (version == Addition.NO_VERSION) == (add.version() == Addition.NO_VERSION);
  }

  /** Merges an add that needs no further memory, and returns its future. Otherwise returns null. */
  @Nullable AddFuture mergeInPlace(Addition add, long number, Backlog backlog) {
    if (lengthOf(add.payload()) > longestPayload) {
      return null;
    } else if (!last.isShared()) {
      // The first add has paid for this future too.
      return merge(add, number, backlog.admitForFree(), 0);
    } else if (!last.canBeShared()) {
      return null;
    }
    absorb(add, number);
    return last;
  }

  AddFuture merge(Addition add, long number, Backlog.Account account, int bytes) {
    last = last.appendShared(account, bytes);
    absorb(add, number);
    return last;
  }

  Addition addition() {
    return new Addition(
        id, payload, time, version, sums.length == 0 ? names : names.withAmounts(sums));
  }

  /** What its futures count towards the window's limit. */
  long bytes() {
    long bytes = 0;
    for (AddFuture future = first; future != null; future = future.next) {
      bytes += future.bytes;
    }
    return bytes;
  }

  private void absorb(Addition add, long number) {
    if (add.version() < version) {
      last.staleAdds++;
      return;
    }
    last.mergedAdds++;
    version = add.version();
    for (int i = 0; i < sums.length; i++) {
      sums[i] += add.increments().amount(i);
    }
    if (add.payload() != null) {
      order = number;
      replacePayload(add.payload());
    }
  }

  private void replacePayload(byte[] newest) {
    // A payload that is kept until the next report outlives young collections. Copying it into an
    // array that is already old spares the garbage collector most of its work.
    if (ownsPayload && payload != null && newest.length == payload.length) {
      System.arraycopy(newest, 0, payload, 0, newest.length);
    } else {
      payload = newest.clone();
      ownsPayload = true;
      longestPayload = Math.max(longestPayload, newest.length);
    }
  }

  private static int lengthOf(byte @Nullable [] payload) {
    return payload == null ? 0 : payload.length;
  }
}
