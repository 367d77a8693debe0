package io.github.delayqueue.internal.produce;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.queue.FanOut;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongBiFunction;

/**
 * What producers do: adds and removals, checked first, in each thread's order, in bounded chunks.
 */
public final class Writer {
  /** The id and payload bytes in one write, unless a single addition is larger. */
  private static final int MAX_WRITE_BYTES = 1 << 20;

  /** Indexing an id by its group takes the server about 20 µs, and a script should stay short. */
  private static final int MAX_GROUPED_IDS = 200;

  /** Even with no time left, a flush gives the adds before it a moment to reach Redis. */
  private static final long LEAST_WAIT_MILLIS = 250;

  /** As long as any call tries before it takes Redis for unreachable. */
  private static final long SILENCE_MILLIS = 1000;

  private final Shards shards;
  private final FanOut allShards;
  private final Settings settings;
  private final Events events;
  private final Lifetime lifetime;
  private final DueTime defaultDelay;
  private final Chunks writes;
  private final List<ShardWriter> writers = new ArrayList<>();
  private final Syncs syncs;

  public Writer(
      Shards shards,
      FanOut allShards,
      Settings settings,
      Events events,
      ThreadPools threads,
      Lifetime lifetime) {
    this.shards = shards;
    this.allShards = allShards;
    this.settings = settings;
    this.events = events;
    this.lifetime = lifetime;
    defaultDelay = new DueTime(settings.delayMillis, DueTime.Kind.QUEUE_DELAY);
    int mostIds = settings.kind() == QueueKind.GROUPED ? MAX_GROUPED_IDS : Integer.MAX_VALUE;
    writes = new Chunks(Math.min(settings.writeBatchSize, mostIds), MAX_WRITE_BYTES);
    for (int shard = 0; shard < shards.count(); shard++) {
      writers.add(new ShardWriter(shards.get(shard), writes, settings, events, threads, lifetime));
    }
    syncs = new Syncs(writers, threads);
  }

  public boolean add(Addition add) {
    return writerOf(add.id()).add(prepare(add));
  }

  public CompletableFuture<Boolean> addAsync(Addition add) {
    boolean mayMerge = !add.isBare() && add.time() == null;
    return writerOf(add.id()).addAsync(prepare(add), mayMerge);
  }

  /** Checks every value before it writes any. An error calls the collection {@code name}. */
  public <T> int addAll(Collection<T> values, String name, Function<T, Addition> toAddition) {
    List<Addition> adds = Checks.each(values, name, value -> prepare(toAddition.apply(value)));
    return inChunks(
        adds,
        Addition::id,
        Addition::size,
        (shard, chunks) -> writers.get(shard).addChunks(chunks));
  }

  public int remove(List<byte[]> ids) {
    return inChunks(
        ids,
        id -> id,
        id -> id.length,
        (shard, chunks) ->
            chunks.stream().mapToLong(chunk -> shards.get(shard).remove(chunk).count()).sum());
  }

  /** Removes an id, and returns whether it was in the queue with no holder. */
  public boolean cancel(byte[] id) {
    awaitAccepted(List.of(id));
    ZSetStore.Removed removed = shards.storeOf(id).remove(List.of(id));
    return removed.count() == 1 && removed.held() == 0;
  }

  public boolean reschedule(byte[] id, DueTime time) {
    awaitAccepted(List.of(id));
    return shards.storeOf(id).reschedule(id, time);
  }

  public boolean runNow(byte[] id, long offsetMillis) {
    awaitAccepted(List.of(id));
    return shards.storeOf(id).runNow(id, offsetMillis);
  }

  public boolean forgetVersion(byte[] id) {
    awaitAccepted(List.of(id));
    return shards.storeOf(id).forgetVersion(id);
  }

  public CompletableFuture<Void> sync() {
    lifetime.checkOpen();
    return syncs.next();
  }

  /** Before a read: sends the adds of these ids that a merge window holds, and waits for them. */
  public void sendWaiting(List<byte[]> ids) {
    if (settings.mergeWindowMillis > 0) {
      awaitAccepted(ids);
    }
  }

  /**
   * Waits for the adds of these ids accepted so far, so that what the caller does next is later.
   */
  public void awaitAccepted(List<byte[]> ids) {
    lifetime.checkOpen();
    List<List<byte[]>> own = shards.split(ids, id -> id);
    List<GroupCommit.Accepted> accepted = new ArrayList<>();
    for (int shard = 0; shard < own.size(); shard++) {
      if (!own.get(shard).isEmpty()) {
        accepted.add(writers.get(shard).acceptedFor(own.get(shard), id -> id));
      }
    }
    accepted.forEach(this::await);
  }

  /** The same for all ids. */
  public void awaitAccepted() {
    lifetime.checkOpen();
    accepted().forEach(this::await);
  }

  /**
   * The same for a call with a timeout, which tries on through an outage. Returns false if the adds
   * are still on their way at the deadline, and throws if Redis has not been reached by then.
   */
  public boolean awaitAccepted(Deadline deadline) throws InterruptedException {
    lifetime.checkOpen();
    Deadline least = Deadline.afterMillis(LEAST_WAIT_MILLIS);
    Deadline silence = Deadline.afterMillis(SILENCE_MILLIS);
    for (GroupCommit.Accepted adds : accepted()) {
      boolean answered =
          adds.await(deadline) || adds.await(least) || (adds.isStalled() && adds.await(silence));
      if (deadline.passed()) {
        adds.checkNoOutage();
      }
      if (adds.isStalled()) {
        throw Failures.temporary(
            lifetime.subject(), "Redis is unreachable: it has not answered the earlier adds", null);
      } else if (!answered) {
        return false;
      }
    }
    return true;
  }

  public long sizeInMergeWindow() {
    return writers.stream().mapToLong(ShardWriter::sizeInMergeWindow).sum();
  }

  public void close(Deadline deadline) {
    writers.forEach(writer -> writer.beginClose(deadline));
    writers.forEach(writer -> writer.finishClose(deadline));
  }

  private List<GroupCommit.Accepted> accepted() {
    return writers.stream().map(ShardWriter::allAccepted).toList();
  }

  private void await(GroupCommit.Accepted adds) {
    try {
      adds.awaitUnlessDown();
    } catch (InterruptedException e) {
      throw Failures.interrupted(lifetime.subject(), e);
    }
    try {
      adds.checkNoOutage();
    } catch (DelayQueueException e) {
      events.error(e);
      throw e;
    }
  }

  private ShardWriter writerOf(byte[] id) {
    return writers.get(shards.shardOf(id));
  }

  /** Checks what only the queue can check, and sets the time. */
  private Addition prepare(Addition add) {
    if (settings.counters && add.version() != Addition.NO_VERSION) {
      throw new IllegalArgumentException(
          settings.kind().refusal("a version", "every increment must count"));
    } else if (!settings.counters && add.increments().count() > 0) {
      throw new IllegalArgumentException(
          settings
              .kind()
              .refusal("increments", "only a queue that is built with counters() sums them"));
    }
    if (add.payload() != null) {
      Checks.atMost(add.payload(), settings.maxPayloadBytes, "payload");
    }
    if (add.time() != null && settings.spreadMillis == 0) {
      return add;
    }
    DueTime time = Objects.requireNonNullElse(add.time(), defaultDelay);
    if (settings.spreadMillis > 0) {
      // The multiplication scatters similar ids, and frees the offset from the choice of shard.
      double share = ((Shards.crc(add.id()) * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
      time = time.plus((long) (share * (double) settings.spreadMillis));
    }
    return add.withTime(time);
  }

  private <T> int inChunks(
      List<T> values,
      Function<T, byte[]> idOf,
      ToIntFunction<T> bytesOf,
      ToLongBiFunction<Integer, List<List<T>>> write) {
    List<List<T>> own = shards.split(values, idOf);
    IntToLongFunction work =
        shard -> {
          if (own.get(shard).isEmpty()) {
            return 0;
          }
          await(writers.get(shard).acceptedFor(own.get(shard), idOf));
          return write.applyAsLong(shard, writes.split(own.get(shard), bytesOf));
        };
    boolean isOneScript = shards.count() == 1 && writes.firstSize(values, bytesOf) == values.size();
    return (int) (isOneScript ? allShards.sum(work) : allShards.sumToTheEnd(work));
  }
}
