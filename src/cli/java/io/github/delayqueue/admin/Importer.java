package io.github.delayqueue.admin;

import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.store.Letter;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts ids and dead letters into a queue, a few thousand at a time. A counter queue also needs a
 * {@link CounterImport} around that.
 */
public final class Importer implements Contents {
  /** What is gathered before it is divided among the shards and written. */
  private static final Chunks BUFFER = new Chunks(5000, 2 << 20);

  /** What became of all that was added. */
  public record Result(Tally ids, Tally letters) {}

  private final StoredQueue queue;
  private final List<StoredId> ids = new ArrayList<>();
  private final List<Letter> letters = new ArrayList<>();
  private long bytes;
  private Result written = new Result(Tally.NONE, Tally.NONE);

  /** Creates the queue, even if nothing is added. */
  public Importer(StoredQueue queue) {
    this.queue = queue;
    queue.shards.forEach(Shard::create);
  }

  @Override
  public void add(StoredId id) {
    ids.add(id);
    flushIfFull(PutEncoding.size(id));
  }

  @Override
  public void add(Letter letter) {
    letters.add(letter);
    flushIfFull(PutEncoding.size(letter));
  }

  /** Writes what has been gathered, and returns the result so far. */
  public Result flush() {
    written =
        new Result(
            written
                .ids()
                .plus(
                    queue.put(
                        ids,
                        StoredId::id,
                        queue.kind().hasCounters() ? Shard::putCounters : Shard::putIds)),
            written.letters().plus(queue.put(letters, Letter::id, Shard::putLetters)));
    ids.clear();
    letters.clear();
    bytes = 0;
    return written;
  }

  private void flushIfFull(int addedBytes) {
    bytes += addedBytes;
    if (ids.size() + letters.size() >= BUFFER.maxCount() || bytes >= BUFFER.maxBytes()) {
      flush();
    }
  }
}
