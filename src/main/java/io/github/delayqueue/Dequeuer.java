package io.github.delayqueue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What consumers do: look at the shards in turn, wait between looks, and ride out an outage. */
final class Dequeuer {
  private static final long OUTAGE_RETRY_MICROS = 250_000;

  /** How many steps of reclaiming may come before a look, so that a long sweep stalls nobody. */
  private static final int RECLAIM_STEPS = 16;

  /** Enough to use up the stale connections of a default pool, at a cost of a few milliseconds. */
  private static final int TRIES_AMONG_SHARDS = 10;

  private final Shards shards;
  private final ShardHealth health;

  /** The shard after the one served last. A lost update costs only a little fairness. */
  private volatile int turn;

  Dequeuer(Shards shards) {
    this.shards = shards;
    health = new ShardHealth(shards);
  }

  /** One look at each shard, up to the first that has a batch. */
  Batch now(Look.Mode mode, long offsetMillis) {
    shards.checkOpen();
    Search search = new Search(null, ScriptRunner.BRIEFLY);
    return search.orFailure(search.everyShard(new Look.Request(mode, offsetMillis, 0)));
  }

  /** For a caller, who must find what was due before the call even if no hint told of it. */
  Batch await(Look.Mode mode, long offsetMillis, Deadline deadline) throws InterruptedException {
    Look.Request request = new Look.Request(mode, offsetMillis, shards.settings.lingerMillis);
    return await(request, deadline, true, () -> false);
  }

  Batch await(Look.Request request, Deadline deadline, boolean lookFirst, BooleanSupplier stop)
      throws InterruptedException {
    Threads.checkInterrupt();
    shards.checkOpen();
    WaitingRoom room = shards.rooms.enter(request.offsetMillis());
    try {
      if (deadline.passed()) {
        return now(request.mode(), request.offsetMillis());
      }
      BooleanSupplier over = () -> shards.isClosed() || stop.getAsBoolean();
      Search search = new Search(room, () -> !deadline.passed() && !over.getAsBoolean());
      Batch batch = lookFirst ? search.everyShard(request) : Batch.EMPTY;
      while (batch.isEmpty() && !deadline.passed() && !over.getAsBoolean()) {
        shards.rooms.listen();
        int owing = search.shardThatOwesAnAnswer();
        int shard =
            room.awaitTurn(
                owing < 0 ? deadline : deadline.within(OUTAGE_RETRY_MICROS / 1000), over);
        batch = shard < 0 ? Batch.EMPTY : search.look(shard, request);
        // Another waiter's look cannot fetch the answer that this call is owed.
        if (batch.isEmpty() && owing >= 0 && owing != shard && !search.waitIsOver()) {
          batch = search.look(owing, request);
        }
      }
      if (!batch.isEmpty() || stop.getAsBoolean()) {
        return batch;
      }
      Threads.checkInterrupt();
      shards.checkOpen();
      // The timeout ends a linger too: a small batch is better than none.
      return search.orFailure(
          request.lingerMillis() > 0 && search.reached()
              ? search.everyShard(request.withoutLinger())
              : batch);
    } catch (DelayQueueException e) {
      Threads.checkInterrupt();
      throw e;
    } finally {
      shards.rooms.leave(room);
    }
  }

  /** The looks of one call. */
  private final class Search {
    private final long start = System.nanoTime();
    private final @Nullable WaitingRoom room;
    private final BooleanSupplier keepTrying;

    /** By shard. A polled batch has left Redis, so after a failure the call asks for it again. */
    private final Map<Integer, ShardScripts.Resend> polls = new HashMap<>();

    private boolean answered;
    private @Nullable DelayQueueException failure;

    Search(@Nullable WaitingRoom room, BooleanSupplier keepTrying) {
      this.room = room;
      this.keepTrying = keepTrying;
    }

    boolean reached() {
      return answered || (room != null && room.answeredAt - start > 0);
    }

    /** Returns -1 if there is none. */
    int shardThatOwesAnAnswer() {
      return polls.entrySet().stream()
          .filter(poll -> poll.getValue().isOwedAnAnswer())
          .map(Map.Entry::getKey)
          .findAny()
          .orElse(-1);
    }

    private ShardScripts.Resend resendOf(int shard) {
      return polls.computeIfAbsent(shard, key -> new ShardScripts.Resend());
    }

    /** A call that never reached Redis must not pass for an empty queue. */
    Batch orFailure(Batch batch) {
      if (failure != null && !reached()) {
        throw RedisErrors.onThisThread(failure);
      }
      return batch;
    }

    Batch everyShard(Look.Request request) {
      Batch batch = Batch.EMPTY;
      for (int i = 0, first = turn; i < shards.count() && batch.isEmpty(); i++) {
        int shard = (first + i) % shards.count();
        if (room != null) {
          room.looking(shard);
        }
        batch = look(shard, request);
      }
      return batch;
    }

    Batch look(int shard, Look.Request request) {
      // After an exception the next waiter looks at once, and so meets the fault too.
      Look look = Look.nothingFor(0);
      try {
        look = lookUnlessDown(shard, request);
        if (!look.batch().isEmpty() && request.mode() != Look.Mode.PEEK) {
          turn = shard + 1;
        }
        return look.batch();
      } finally {
        if (room != null) {
          room.lookWithin(shard, look.waitMicros());
        }
      }
    }

    private Look lookUnlessDown(int shard, Look.Request request) {
      DelayQueueException outage = health.outage(shard);
      if (outage == null) {
        try {
          Look look = dequeue(shard, request);
          answered = true;
          if (room != null) {
            room.answeredAt = System.nanoTime();
          }
          return look;
        } catch (DelayQueueException e) {
          if (!e.isCurable() || Thread.currentThread().isInterrupted()) {
            throw e;
          }
          if (room != null && keepTrying.getAsBoolean()) {
            shards.events.ridingOut(e);
          }
          health.failed(shard, e);
          outage = e;
        }
      }
      failure = outage;
      return Look.nothingFor(OUTAGE_RETRY_MICROS);
    }

    /**
     * While one shard is tried again the others wait, so it gets only a few tries if the call will
     * come back to it, or has already reached another.
     */
    private BooleanSupplier patience(Look.Mode mode) {
      AtomicInteger failures = new AtomicInteger();
      return () -> {
        int tries = failures.incrementAndGet();
        // Only a second try recovers a polled batch whose reply is lost, so it ignores the timeout.
        if (tries == 1 && mode == Look.Mode.POLL && !shards.isClosed()) {
          return true;
        }
        return (shards.count() == 1 || tries < TRIES_AMONG_SHARDS || (room == null && !answered))
            && keepTrying.getAsBoolean();
      };
    }

    boolean waitIsOver() {
      return room != null && (!keepTrying.getAsBoolean() || Thread.currentThread().isInterrupted());
    }

    private Look dequeue(int shard, Look.Request request) {
      ZSetStore store = shards.get(shard);
      ShardScripts.Resend resend = request.mode() == Look.Mode.POLL ? resendOf(shard) : null;
      BooleanSupplier patience = patience(request.mode());
      boolean late = false;
      // Two rounds are the usual reclaim and look. More can go on for long, so they yield.
      for (int round = 0; round < 2 || !waitIsOver(); round++) {
        Deadline trusted = Deadline.afterMillis(Math.max(100, shards.settings.leaseMillis / 3));
        Look look = store.dequeue(request, late, patience, resend);
        if (look.status() == Look.Status.RECLAIM) {
          int steps = 1;
          while (store.reclaim(patience) && steps < RECLAIM_STEPS) {
            steps++;
          }
          late = true;
        } else if (look.status() == Look.Status.DONE
            && (request.mode() != Look.Mode.CLAIM || !trusted.passed() || renew(store, look))) {
          return look;
        }
      }
      return Look.nothingFor(0);
    }

    /** A slow or repeated answer may be of a lease that has since gone to somebody else. */
    private boolean renew(ZSetStore store, Look look) {
      if (look.batch().isEmpty()) {
        return true;
      }
      long token = look.batch().messages().get(0).token();
      return store.extend(token, shards.settings.leaseMillis, List.of(), keepTrying);
    }
  }
}
