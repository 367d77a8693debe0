package io.github.delayqueue;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * What producers do: adds and removals, checked first, in each thread's order, in bounded chunks.
 */
final class Writer {
  private final Shards shards;
  private final Settings settings;
  private final When defaultDelay;
  private final List<GroupCommit> commits = new ArrayList<>();

  Writer(Shards shards) {
    this.shards = shards;
    settings = shards.settings;
    defaultDelay = new When(settings.delayMillis, true);
    for (int shard = 0; shard < shards.count(); shard++) {
      commits.add(new GroupCommit(shards, shards.get(shard)));
    }
  }

  boolean add(Item item) {
    Item ready = prepare(item);
    return commits.get(shards.shardOf(ready.id)).add(ready);
  }

  CompletableFuture<Boolean> addAsync(Item item) {
    Item ready = prepare(item);
    return commits.get(shards.shardOf(ready.id)).addAsync(ready);
  }

  int addBatch(Collection<String> ids) {
    return addBatch(ids, defaultDelay);
  }

  int addBatch(Collection<String> ids, When when) {
    return addPrepared(
        Checks.each(
            ids, "ids", id -> prepare(new Item(Checks.id(id, "id"), null, when, Item.NO_VERSION))));
  }

  int addAll(Collection<Item> items) {
    return addPrepared(Checks.each(items, "items", this::prepare));
  }

  private int addPrepared(List<Item> items) {
    shards.checkOpen();
    return (int)
        shards.sum(
            items,
            item -> item.id,
            (shard, own) -> inChunks(shard, own, Item::size, chunk -> addChunk(shard, chunk)));
  }

  private int addChunk(int shard, List<Item> chunk) {
    int added = 0;
    try {
      for (byte result : shards.get(shard).add(chunk, false, ScriptRunner.BRIEFLY)) {
        added += result - '0';
      }
    } catch (DelayQueueException e) {
      shards.events.error(e);
      throw e;
    }
    shards.events.added(added, chunk.size());
    return added;
  }

  /** Checks what only the queue can check, and settles the item's time. */
  private Item prepare(Item item) {
    Checks.notNull(item, "item");
    if (item.payload != null) {
      Checks.atMost(item.payload, settings.maxPayloadBytes, "payload");
    }
    if (item.when != null && settings.spreadMillis == 0) {
      return item;
    }
    When when = item.when == null ? defaultDelay : item.when;
    if (settings.spreadMillis > 0) {
      // The multiplication scatters similar ids, and frees the offset from the choice of shard.
      double share = ((Shards.crc(item.id) * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
      when = when.plus((long) (share * (double) settings.spreadMillis));
    }
    return new Item(item.id, item.payload, when, item.version);
  }

  int remove(Collection<String> ids) {
    List<byte[]> checked = Checks.distinctIds(ids);
    shards.checkOpen();
    return (int)
        shards.sum(
            checked,
            id -> id,
            (shard, own) -> inChunks(shard, own, id -> id.length, shards.get(shard)::remove));
  }

  boolean reschedule(String id, When when) {
    byte[] checked = Checks.id(id, "id");
    shards.checkOpen();
    commits.get(shards.shardOf(checked)).awaitAccepted();
    return shards.storeOf(checked).reschedule(checked, when);
  }

  long clear() {
    awaitAccepted();
    return shards.count() == 1
        ? shards.get(0).clear()
        : LockedWork.run(shards, shards.lock, locked -> shards.sum(ZSetStore::clear));
  }

  void awaitAccepted() {
    shards.checkOpen();
    commits.forEach(GroupCommit::awaitAccepted);
  }

  private <T> long inChunks(
      int shard, List<T> values, ToIntFunction<T> size, ToLongFunction<List<T>> write) {
    commits.get(shard).awaitAccepted();
    long total = 0;
    for (int from = 0, to; from < values.size(); from = to) {
      long bytes = size.applyAsInt(values.get(from));
      for (to = from + 1; to < values.size() && to - from < settings.writeBatchSize; to++) {
        bytes += size.applyAsInt(values.get(to));
        if (bytes > GroupCommit.MAX_WRITE_BYTES) {
          break;
        }
      }
      total += write.applyAsLong(values.subList(from, to));
    }
    return total;
  }

  void close(Deadline deadline) {
    commits.forEach(commit -> commit.close(deadline));
  }
}
