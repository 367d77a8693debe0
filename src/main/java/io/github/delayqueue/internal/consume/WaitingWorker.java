package io.github.delayqueue.internal.consume;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.store.DequeueRequest;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A worker's place in a waiting room, which it keeps until it closes. Waiting and looking are two
 * calls, so that the worker can decide what to ask for when its turn has come. Thread-safe.
 */
public final class WaitingWorker {
  private final ShardReader reader;
  private final WaitingRooms rooms;
  private final WaitingRoom room;
  private final Patience patience;
  private final AtomicBoolean left = new AtomicBoolean();

  WaitingWorker(ShardReader reader, WaitingRooms rooms, long offsetMillis, Patience patience) {
    this.reader = reader;
    this.rooms = rooms;
    this.patience = patience;
    room = rooms.enter(offsetMillis);
  }

  /** Returns a shard that the caller must look at or pass on, or -1 at a close. */
  public int awaitTurn() throws InterruptedException {
    rooms.listen();
    return room.awaitTurn(patience);
  }

  public LookResult look(int shard, DequeueRequest request) {
    return Search.waitingIn(room, reader, patience).look(shard, request);
  }

  /** Gives a turn to the next waiter. */
  public void passOn(int shard) {
    room.lookWithin(shard, 0);
  }

  /** Makes every waiter check whether its wait is over. */
  public void wakeAll() {
    room.wakeAll();
  }

  /** Also gives up the subscription for hints, if nobody else waits. */
  public void leave(Deadline deadline) {
    if (!left.getAndSet(true)) {
      rooms.leave(room);
    }
    rooms.stopListening(deadline);
  }
}
