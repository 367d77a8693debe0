package io.github.delayqueue.internal.consume;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.store.DequeueRequest;
import io.github.delayqueue.internal.store.DequeueResult;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.OwedReply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The looks of one call, and whether any of them has reached Redis. */
final class Search {
  private static final long OUTAGE_RETRY_MILLIS = 250;

  /** Enough to use up the stale connections of a default pool, at a cost of a few milliseconds. */
  private static final int TRIES_AMONG_SHARDS = 10;

  private final long start = System.nanoTime();
  private final ShardReader reader;
  private final Patience patience;

  /** Null for a call that does not wait. */
  private final @Nullable WaitingRoom room;

  private final Map<Integer, OwedReply> owedByShard = new HashMap<>();
  private boolean answered;
  private @Nullable DelayQueueException failure;

  private Search(ShardReader reader, Patience patience, @Nullable WaitingRoom room) {
    this.reader = reader;
    this.patience = patience;
    this.room = room;
  }

  static Search withoutWaiting(ShardReader reader, Lifetime queue) {
    return new Search(reader, Patience.UNLIMITED.whileOpen(queue), null);
  }

  static Search waitingIn(WaitingRoom room, ShardReader reader, Patience patience) {
    return new Search(reader, patience, room);
  }

  boolean hasReachedRedis() {
    return answered || (room != null && room.answeredAt - start > 0);
  }

  /** A call that never reached Redis must not pass for an empty queue. */
  LookResult orFailure(LookResult found) {
    if (failure != null && !hasReachedRedis()) {
      throw Failures.onThisThread(failure);
    }
    return found;
  }

  LookResult lookAtEveryShard(DequeueRequest request) {
    LookResult found = LookResult.NOTHING;
    for (int i = 0, first = reader.nextShard(); i < reader.shardCount() && found.isEmpty(); i++) {
      int shard = (first + i) % reader.shardCount();
      if (room != null) {
        room.looking(shard);
      }
      found = lookAndReport(shard, request);
    }
    return found;
  }

  /** Looks whenever the room says so, until there is a batch or the wait is over. */
  LookResult lookInTurn(DequeueRequest request, Runnable beforeSleep) throws InterruptedException {
    LookResult found = LookResult.NOTHING;
    while (found.isEmpty() && !patience.isOver()) {
      beforeSleep.run();
      int owing = shardThatOwesAReply();
      int shard =
          Objects.requireNonNull(room)
              .awaitTurn(owing < 0 ? patience : patience.within(OUTAGE_RETRY_MILLIS));
      found = shard < 0 ? LookResult.NOTHING : lookAndReport(shard, request);
      // Another waiter's look cannot fetch the reply that this call is owed.
      if (found.isEmpty() && owing >= 0 && owing != shard && !waitIsOver()) {
        found = lookAndReport(owing, request);
      }
    }
    return found;
  }

  /** Returns -1 if there is none. */
  private int shardThatOwesAReply() {
    return owedByShard.entrySet().stream()
        .filter(owed -> owed.getValue().isOwed())
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(-1);
  }

  private LookResult lookAndReport(int shard, DequeueRequest request) {
    return reader.report(look(shard, request), request);
  }

  /** Tells no listener, and returns a lasting failure instead of throwing it. */
  LookResult look(int shard, DequeueRequest request) {
    // After a failure the next waiter looks at once, and so meets the fault too.
    LookResult found = LookResult.NOTHING;
    List<Consumer<Events>> news = new ArrayList<>();
    try {
      found = lookUnlessDown(shard, request, news);
      return found;
    } catch (DelayQueueException lasting) {
      return new LookResult(shard, found.result(), 0, news, lasting);
    } finally {
      if (room != null) {
        room.lookWithin(shard, found.result().waitMicros());
      }
    }
  }

  private LookResult lookUnlessDown(
      int shard, DequeueRequest request, List<Consumer<Events>> news) {
    DelayQueueException outage = reader.outageOf(shard);
    if (outage == null) {
      try {
        LookResult result = readUntilDone(shard, request, news);
        answered = true;
        if (room != null) {
          room.answeredAt = System.nanoTime();
        }
        return result;
      } catch (DelayQueueException e) {
        news.add(events -> events.error(e));
        if (!e.isTransient() || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        if (room != null && !patience.isOver()) {
          reader.willRetry(e);
        }
        reader.failed(shard, e);
        outage = e;
      }
    }
    failure = outage;
    return LookResult.without(shard, DequeueResult.nothingFor(OUTAGE_RETRY_MILLIS * 1000), news);
  }

  private LookResult readUntilDone(
      int shard, DequeueRequest firstRequest, List<Consumer<Events>> news) {
    OwedReply owed = owedByShard.computeIfAbsent(shard, key -> new OwedReply());
    Patience forScripts = patienceWithOneShard(firstRequest.mode());
    DequeueRequest request = firstRequest;
    // Two rounds are the usual reclaim and look. More can go on for long, so they yield.
    for (int round = 0; round < 2 || !waitIsOver(); round++) {
      LookResult found = reader.read(shard, request, forScripts, owed, news);
      if (found.result().status() == DequeueResult.Status.RECLAIM) {
        request = request.afterReclaiming();
      } else if (found.result().status() != DequeueResult.Status.AGAIN) {
        return found;
      }
    }
    return LookResult.without(shard, DequeueResult.nothingFor(0), news);
  }

  /**
   * While one shard is tried again the others wait, so it gets only a few tries if the call will
   * come back to it, or has already reached another.
   */
  private Patience patienceWithOneShard(DequeueRequest.Mode mode) {
    boolean hasOtherChoices = reader.shardCount() > 1 && (room != null || answered);
    Patience limited = hasOtherChoices ? patience.atMostTries(TRIES_AMONG_SHARDS) : patience;
    // Only a second try recovers a polled batch whose reply is lost, so it ignores the timeout.
    return mode == DequeueRequest.Mode.POLL ? limited.atLeastTries(2) : limited;
  }

  private boolean waitIsOver() {
    return room != null && (patience.isOver() || Thread.currentThread().isInterrupted());
  }
}
