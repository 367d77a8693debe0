package io.github.delayqueue.admin;

import io.github.delayqueue.QueueStats;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.ZSetStore.LetterAction;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Moves one queue into another. Their keys may lie on different servers, so no script can touch
 * both. Each page is first put into the new queue, which is safe to repeat, and only then dropped
 * from the old one. So wherever the move stops, every id is in at least one queue, and the move
 * keeps no state of its own. Both queues stay paused until the end, so that no copy runs twice.
 */
public final class Move {
  /**
   * A pass that finds nothing ends the move. Only a producer or a consumer makes a third necessary.
   */
  private static final int MAX_PASSES = 5;

  private static final long LEASE_CHECK_MILLIS = 100;

  /** What became of each kind of value. */
  public record Result(Tally ids, Tally letters, Tally versions) {}

  private final StoredQueue from;
  private final StoredQueue to;
  private final Duration timeout;
  private final Monitor monitor;
  private Tally ids = Tally.NONE;
  private Tally letters = Tally.NONE;
  private Tally versions = Tally.NONE;

  /** Changes nothing yet. The {@code timeout} is the longest wait for the old queue's leases. */
  public Move(StoredQueue from, StoredQueue to, Duration timeout) {
    if (new Keys(from.name()).name(Key.META).equals(new Keys(to.name()).name(Key.META))) {
      throw Failure.badInput("FROM and TO would share their keys. Choose another name for TO.");
    }
    for (StoredQueue queue : List.of(from, to)) {
      if (queue.kind().hasCounters()) {
        throw Failure.badInput(
            "A move cannot use "
                + queue
                + ", because it is a counter queue, and a move that is run again could count increments twice. Use export and import.");
      }
    }
    this.from = from;
    this.to = to;
    this.timeout = timeout;
    monitor = from.monitor;
  }

  public Result run() throws InterruptedException {
    // The new queue comes first: if it cannot be used, the old one goes on undisturbed.
    to.api().pause();
    from.api().pause();
    for (int pass = 1; ; pass++) {
      awaitLeases();
      if (!moveIdsAndLetters()) {
        break;
      } else if (pass == MAX_PASSES) {
        throw new Failure(
            Failure.Kind.FAILED, "A producer still writes to " + from + ". Stop it first.");
      } else if (pass == 2) {
        monitor.warn(
            "A producer has written to " + from + " during the move. Check that none still does.");
      }
    }
    // The versions come last, or they would make the old queue's own ids look stale.
    moveVersions();
    to.api().resume();
    return new Result(ids, letters, versions);
  }

  private void awaitLeases() throws InterruptedException {
    Deadline deadline = Deadline.after(timeout);
    Monitor.Progress progress = monitor.begin("Waiting for leases", 0);
    while (true) {
      from.shards.forEach(Shard::reclaim);
      long held = from.api().sizeInFlight();
      if (held == 0) {
        return;
      }
      Supplier<String> state =
          () ->
              Words.count(held, "id")
                  + " in flight"
                  + from.overview()
                      .oldestHolder()
                      .map(holder -> ", the oldest with " + holder.describe())
                      .orElse("");
      if (deadline.passed()) {
        throw new Failure(
            Failure.Kind.TRY_AGAIN,
            "After " + Words.duration(timeout) + ", " + from + " still has " + state.get() + ".");
      }
      progress.show(state);
      Thread.sleep(LEASE_CHECK_MILLIS);
    }
  }

  /** Returns whether it found any. */
  private boolean moveIdsAndLetters() {
    List<Tally> before = List.of(ids, letters);
    QueueStats stats = from.api().stats();
    Monitor.Progress progress = monitor.begin("Moving", stats.pending() + stats.dead());
    for (Shard shard : from.shards) {
      shard.readIds(
          page -> {
            ids = ids.plus(to.put(page, StoredId::id, Shard::putIds));
            shard.dropIds(page);
            progress.advance(page.size());
          });
      shard.readLetters(
          null,
          true,
          page -> {
            letters = letters.plus(to.put(page, Letter::id, Shard::putLetters));
            shard.take(LetterAction.PURGE, page);
            progress.advance(page.size());
          });
    }
    return !before.equals(List.of(ids, letters));
  }

  private void moveVersions() {
    Monitor.Progress progress =
        monitor.begin("Moving remembered versions", from.overview().rememberedVersions());
    for (Shard shard : from.shards) {
      shard.readVersions(
          page -> {
            versions = versions.plus(to.put(page, Shard.Remembered::id, Shard::putVersions));
            progress.advance(page.size());
          });
      shard.dropVersions();
    }
  }
}
