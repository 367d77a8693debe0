package io.github.delayqueue;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;

/**
 * The ids of a queue that used up their attempts. Each death leaves one letter, which stays until
 * it is redriven or purged. Thread-safe.
 *
 * <p>A redrive makes an id due now, and unless it is already pending, at attempt 1. It never
 * replaces a newer payload: if the id is pending or in flight with one, that stands and the letter
 * just goes. It cannot know of a newer payload that has already been acked. A redrive holds the
 * queue's lock, and throws a {@link DelayQueueException} if that is not free within twice the lock
 * timeout.
 */
public final class DeadLetters {
  private static final int IDS_A_SCRIPT = 200;

  private final Shards shards;
  private final long offsetMillis;

  DeadLetters(Shards shards, long offsetMillis) {
    this.shards = shards;
    this.offsetMillis = offsetMillis;
  }

  /**
   * Counts the letters.
   *
   * @return the count
   */
  public long count() {
    return shards.stats(offsetMillis).dead();
  }

  /**
   * Reads a page. The order is stable: by shard, then by id, then oldest first.
   *
   * @param skip how many letters come before the page
   * @param limit the most to read, 1 to 1,000
   * @return the letters, fewer than the limit on the last page
   */
  public List<DeadLetter> list(long skip, int limit) {
    if (skip < 0) {
      throw new IllegalArgumentException("skip must be 0 or more, but is " + skip);
    }
    Checks.range(limit, 1, Checks.MAX_IDS_A_COMMAND, "limit");
    shards.checkOpen();
    List<DeadLetter> page = new ArrayList<>();
    long from = Math.min(skip, Checks.MAX_SCORE / 2);
    for (int shard = 0; shard < shards.count() && page.size() < limit; ) {
      ZSetStore.Letters part = shards.get(shard).listDead(from, limit - page.size());
      page.addAll(part.page());
      from += part.page().size();
      if (from >= part.total()) {
        from -= part.total();
        shard++;
      }
    }
    return List.copyOf(page);
  }

  /**
   * Redrives every letter of an id.
   *
   * @param id the id; one without a letter is passed over
   * @return how many letters were redriven
   */
  public long redrive(String id) {
    return redrive(Collections.singleton(id));
  }

  /**
   * Redrives every letter of some ids.
   *
   * @param ids the ids; one without a letter is passed over
   * @return how many letters were redriven
   */
  public long redrive(Collection<String> ids) {
    return take(true, ids);
  }

  /**
   * Redrives every letter.
   *
   * @return how many letters were redriven
   */
  public long redriveAll() {
    return takeAll(true);
  }

  /**
   * Drops every letter of an id.
   *
   * @param id the id; one without a letter is passed over
   * @return how many letters were dropped
   */
  public long purge(String id) {
    return purge(Collections.singleton(id));
  }

  /**
   * Drops every letter of some ids.
   *
   * @param ids the ids; one without a letter is passed over
   * @return how many letters were dropped
   */
  public long purge(Collection<String> ids) {
    return take(false, ids);
  }

  /**
   * Drops every letter.
   *
   * @return how many letters were dropped
   */
  public long purgeAll() {
    return takeAll(false);
  }

  private long take(boolean redrive, Collection<String> ids) {
    List<List<byte[]>> own = shards.split(Checks.distinctIds(ids), id -> id);
    return inTurn(shard -> own.get(shard).isEmpty() ? 0 : takeFrom(shard, redrive, own.get(shard)));
  }

  private long takeAll(boolean redrive) {
    return inTurn(shard -> takeFrom(shard, redrive, List.of()));
  }

  /**
   * On the caller's thread, whose interrupt must end a wait for a lock. A failure is thrown last.
   */
  private long inTurn(IntToLongFunction work) {
    shards.checkOpen();
    long letters = 0;
    DelayQueueException failure = null;
    for (int shard = 0; shard < shards.count(); shard++) {
      try {
        letters += work.applyAsLong(shard);
      } catch (DelayQueueException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return letters;
  }

  /** With no ids, takes every letter. It needs only this shard's lock. */
  private long takeFrom(int shard, boolean redrive, List<byte[]> ids) {
    ToLongFunction<Runnable> steps =
        beforeEach -> {
          long letters = 0;
          for (int done = 0; done < Math.max(1, ids.size()); ) {
            beforeEach.run();
            List<byte[]> next = ids.subList(done, Math.min(ids.size(), done + IDS_A_SCRIPT));
            ZSetStore.Taken taken = shards.get(shard).takeDead(redrive, offsetMillis, next);
            letters += taken.letters();
            done += taken.idsDone();
          }
          return letters;
        };
    return redrive
        ? LockedWork.run(
            shards, shards.lock.ofShard(shard), locked -> steps.applyAsLong(locked::keepLock))
        : steps.applyAsLong(shards::checkOpen);
  }
}
