package io.github.delayqueue.internal.consume;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.store.DequeueRequest;

/**
 * What consumers do: look at the shards in turn, and wait between looks, also through an outage.
 */
public final class Dequeuer {

  private final ShardReader reader;
  private final WaitingRooms rooms;
  private final Lifetime lifetime;

  public Dequeuer(ShardReader reader, WaitingRooms rooms, Lifetime lifetime) {
    this.reader = reader;
    this.rooms = rooms;
    this.lifetime = lifetime;
  }

  /** One look at each shard, up to the first that has a batch. */
  public LookResult now(DequeueRequest request) {
    lifetime.checkOpen();
    Search search = Search.withoutWaiting(reader, lifetime);
    return search.orFailure(search.lookAtEveryShard(request.withLinger(0)));
  }

  /** For a caller, who must find what was due before the call even if no hint told of it. */
  public LookResult await(DequeueRequest request, Deadline deadline) throws InterruptedException {
    Threads.checkInterrupt();
    lifetime.checkOpen();
    WaitingRoom room = rooms.enter(request.offsetMillis());
    try {
      return deadline.passed() ? now(request) : awaitIn(room, request, deadline);
    } catch (DelayQueueException e) {
      Threads.checkInterrupt();
      throw e;
    } finally {
      rooms.leave(room);
    }
  }

  /** For a worker, whose waits end when it or the queue closes. */
  public WaitingWorker waitingWorker(long offsetMillis, Lifetime worker) {
    return new WaitingWorker(
        reader, rooms, offsetMillis, Patience.UNLIMITED.whileOpen(lifetime).whileOpen(worker));
  }

  private LookResult awaitIn(WaitingRoom room, DequeueRequest request, Deadline deadline)
      throws InterruptedException {
    Search search = Search.waitingIn(room, reader, Patience.until(deadline).whileOpen(lifetime));
    LookResult look = search.lookAtEveryShard(request);
    look = look.isEmpty() ? search.lookInTurn(request, rooms::listen) : look;
    if (!look.isEmpty()) {
      return look;
    }
    Threads.checkInterrupt();
    lifetime.checkOpen();
    // The timeout ends a linger too: a small batch is better than none.
    return search.orFailure(
        request.lingerMillis() > 0 && search.hasReachedRedis()
            ? search.lookAtEveryShard(request.withLinger(0))
            : look);
  }
}
