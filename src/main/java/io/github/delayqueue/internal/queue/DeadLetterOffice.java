package io.github.delayqueue.internal.queue;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.LockProtocol;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Lists, redrives and purges the dead letters of all shards. */
public final class DeadLetterOffice {
  private static final int IDS_PER_SCRIPT = 200;

  private final Shards shards;
  private final LockProtocol lock;
  private final Lifetime lifetime;

  public DeadLetterOffice(Shards shards, LockProtocol lock, Lifetime lifetime) {
    this.shards = shards;
    this.lock = lock;
    this.lifetime = lifetime;
  }

  public List<Letter> list(long skip, int limit) {
    lifetime.checkOpen();
    List<Letter> page = new ArrayList<>();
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
    return page;
  }

  public long take(ZSetStore.LetterAction action, long offsetMillis, List<byte[]> ids) {
    List<List<byte[]>> own = shards.split(ids, id -> id);
    return inTurn(
        shard ->
            own.get(shard).isEmpty() ? 0 : takeFrom(shard, action, offsetMillis, own.get(shard)));
  }

  public long takeAll(ZSetStore.LetterAction action, long offsetMillis) {
    return inTurn(shard -> takeFrom(shard, action, offsetMillis, List.of()));
  }

  /**
   * On the caller's thread, whose interrupt must end a wait for a lock. A failure is thrown last.
   */
  private long inTurn(IntToLongFunction work) {
    lifetime.checkOpen();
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

  /** With no ids, takes every letter. A redrive needs only this shard's lock. */
  private long takeFrom(
      int shard, ZSetStore.LetterAction action, long offsetMillis, List<byte[]> ids) {
    try (HeldLock held =
        action == ZSetStore.LetterAction.REDRIVE ? HeldLock.take(lock.ofShard(shard)) : null) {
      long letters = 0;
      byte[] last = {};
      for (int done = 0; done < Math.max(1, ids.size()); ) {
        lifetime.checkOpen();
        if (held != null) {
          held.keepAlive();
        }
        List<byte[]> next = ids.subList(done, Math.min(ids.size(), done + IDS_PER_SCRIPT));
        ZSetStore.Taken taken = shards.get(shard).takeDead(action, offsetMillis, last, next);
        last = taken.last();
        letters += taken.letters();
        done += taken.idsDone();
      }
      return letters;
    }
  }
}
