package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.queue.DeadLetterOffice;
import io.github.delayqueue.internal.queue.Inspector;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * The ids of a queue that used all their attempts or failed permanently. Each time that happens to
 * an id, it gets a new dead letter. The letter stays until it is redriven or purged, or until it
 * exceeds {@link DelayQueue.Builder#maxDeadLetters} or {@link DelayQueue.Builder#maxDeadLetterAge}.
 * This class is thread-safe.
 *
 * <p>To redrive a letter means to delete it and put its id back in the queue, due now. The id
 * starts again at attempt 1, unless it is already pending. If the id is pending or in flight with a
 * newer payload, that payload is kept. But if a newer payload has already been acked, a redrive can
 * bring back the old one, unless the queue has {@link DelayQueue.Builder#rememberVersions}.
 *
 * <p>The redrive of a letter of a {@linkplain Worker.Builder#recur series} is an extra run. It does
 * not move the next run, and does not revive a series that has ended. Only a series that stopped
 * because its function threw is resumed, unless its id was removed since. If an attempt of the id
 * is in flight and cannot do such a letter's work, the letter stays and is not counted.
 *
 * <p>A redrive takes the queue's lock. It throws a {@link DelayQueueException} if the lock does not
 * become free within twice the lock timeout.
 */
public final class DeadLetters {
  private final DeadLetterOffice letters;
  private final Inspector inspector;
  private final long offsetMillis;
  private final QueueKind kind;

  DeadLetters(DeadLetterOffice letters, Inspector inspector, long offsetMillis, QueueKind kind) {
    this.kind = kind;
    this.letters = letters;
    this.inspector = inspector;
    this.offsetMillis = offsetMillis;
  }

  /**
   * Counts the letters.
   *
   * @return the count
   */
  public long count() {
    return inspector.stats(offsetMillis).dead();
  }

  /**
   * Reads one page of letters. The order is stable: by shard, then by id, then oldest first.
   *
   * @param skip how many letters come before the page
   * @param limit the maximum number of letters to read, 1 to 1,000
   * @return the letters; the last page has fewer than the limit
   */
  public List<DeadLetter> list(long skip, int limit) {
    if (skip < 0) {
      throw new IllegalArgumentException("skip must be 0 or more, but is " + skip);
    }
    Checks.range(limit, 1, Checks.MAX_IDS_PER_COMMAND, "limit");
    return letters.list(skip, limit).stream().map(letter -> new DeadLetter(letter, kind)).toList();
  }

  /**
   * Redrives every letter of an id.
   *
   * @param id the id; an id that has no letter is ignored
   * @return how many letters were redriven
   */
  public long redrive(String id) {
    return redrive(Collections.singleton(id));
  }

  /**
   * Redrives every letter of some ids.
   *
   * @param ids the ids; an id that has no letter is ignored
   * @return how many letters were redriven
   */
  public long redrive(Collection<String> ids) {
    return letters.take(ZSetStore.LetterAction.REDRIVE, offsetMillis, Checks.distinctIds(ids));
  }

  /**
   * Redrives every letter.
   *
   * @return how many letters were redriven
   */
  public long redriveAll() {
    return letters.takeAll(ZSetStore.LetterAction.REDRIVE, offsetMillis);
  }

  /**
   * Deletes every letter of an id.
   *
   * @param id the id; an id that has no letter is ignored
   * @return how many letters were deleted
   */
  public long purge(String id) {
    return purge(Collections.singleton(id));
  }

  /**
   * Deletes every letter of some ids.
   *
   * @param ids the ids; an id that has no letter is ignored
   * @return how many letters were deleted
   */
  public long purge(Collection<String> ids) {
    return letters.take(ZSetStore.LetterAction.PURGE, offsetMillis, Checks.distinctIds(ids));
  }

  /**
   * Deletes every letter.
   *
   * @return how many letters were deleted
   */
  public long purgeAll() {
    return letters.takeAll(ZSetStore.LetterAction.PURGE, offsetMillis);
  }
}
