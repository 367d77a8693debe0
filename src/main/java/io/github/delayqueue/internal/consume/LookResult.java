package io.github.delayqueue.internal.consume;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.store.DequeueResult;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Events;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a look at a shard found, which may be no batch.
 *
 * @param leasedNanos for a claim, a {@link System#nanoTime} from which its lease lasts at least the
 *     lease time
 * @param news what the listeners have yet to hear of the look, apart from its batch
 * @param failure why it ended early, if it did
 */
public record LookResult(
    int shard,
    DequeueResult result,
    long leasedNanos,
    List<Consumer<Events>> news,
    @Nullable DelayQueueException failure) {
  static final LookResult NOTHING = without(0, DequeueResult.nothingFor(0), List.of());

  static LookResult without(int shard, DequeueResult noBatch, List<Consumer<Events>> news) {
    return new LookResult(shard, noBatch, 0, news, null);
  }

  public List<Entry> batch() {
    return result.batch();
  }

  public boolean isEmpty() {
    return batch().isEmpty();
  }

  public void tell(Events events) {
    news.forEach(event -> event.accept(events));
  }

  public void throwFailure() {
    if (failure != null) {
      throw failure;
    }
  }
}
