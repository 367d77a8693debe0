package io.github.delayqueue;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import redis.clients.jedis.UnifiedJedis;

/** A queue's shards, one unless set: where an id lives, and how to reach them all at once. */
final class Shards {
  final Settings settings;
  final ScriptRunner runner;
  final Events events;
  final RedisLock lock;
  final Threads threads = new Threads();
  final WaitingRooms rooms;

  private final List<ZSetStore> stores = new ArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  Shards(UnifiedJedis redis, String name, Settings settings) {
    this.settings = settings;
    runner = new ScriptRunner(redis, "queue " + Log.quote(name), settings.testClock);
    events = new Events(runner.subject, threads::callBack);
    Keys root = new Keys(name);
    List<Keys> keys = new ArrayList<>();
    for (int i = 0; i < settings.shards; i++) {
      keys.add(settings.shards == 1 ? root : Keys.ofShard(name, i, settings.shards));
    }
    if (settings.lockKey != null && keys.get(0).isData(settings.lockKey)) {
      throw new IllegalArgumentException(
          "lockKey must not be a key that holds the queue's data, but is "
              + Log.quote(settings.lockKey));
    }
    WaitingRooms waiting =
        new WaitingRooms(redis, settings, keys.stream().map(Keys::channel).toList());
    rooms = waiting;
    List<List<byte[]>> locks = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      int shard = i;
      ShardScripts scripts = new ShardScripts(runner, events, settings, name, keys.get(i));
      stores.add(new ZSetStore(scripts, settings, events, micros -> waiting.hint(shard, micros)));
      locks.add(RedisLock.keysOf(Objects.requireNonNullElse(settings.lockKey, keys.get(i).lock())));
    }
    lock =
        new RedisLock(runner, locks, settings.lockTimeoutMillis, settings.lockRetryMillis, closed);
  }

  static long crc(byte[] id) {
    CRC32 crc = new CRC32();
    crc.update(id);
    return crc.getValue();
  }

  int count() {
    return stores.size();
  }

  ZSetStore get(int shard) {
    return stores.get(shard);
  }

  int shardOf(byte[] id) {
    return count() == 1 ? 0 : (int) (crc(id) % count());
  }

  ZSetStore storeOf(byte[] id) {
    return get(shardOf(id));
  }

  QueueStats stats(long offsetMillis) {
    checkOpen();
    return each(shard -> get(shard).stats(offsetMillis)).stream()
        .reduce(QueueStats::plus)
        .orElseThrow();
  }

  long indexOf(byte[] id) {
    checkOpen();
    if (count() == 1) {
      return get(0).countBefore(id, "");
    }
    String due = storeOf(id).dueOf(id);
    return due == null ? -1 : sum(store -> store.countBefore(id, due));
  }

  long sum(ToLongFunction<ZSetStore> work) {
    checkOpen();
    return total(each(shard -> work.applyAsLong(get(shard))));
  }

  /** Gives each shard its own values, in order, and skips one that has none. */
  <T> long sum(List<T> values, Function<T, byte[]> id, ToLongBiFunction<Integer, List<T>> work) {
    if (count() == 1) {
      return values.isEmpty() ? 0 : work.applyAsLong(0, values);
    }
    List<List<T>> own = split(values, id);
    return total(
        each(shard -> own.get(shard).isEmpty() ? 0 : work.applyAsLong(shard, own.get(shard))));
  }

  <T> List<List<T>> split(List<T> values, Function<T, byte[]> id) {
    List<List<T>> own = new ArrayList<>();
    stores.forEach(store -> own.add(new ArrayList<>()));
    values.forEach(value -> own.get(shardOf(id.apply(value))).add(value));
    return own;
  }

  private static long total(List<Long> counts) {
    return counts.stream().mapToLong(Long::longValue).sum();
  }

  /**
   * Runs on all shards concurrently. One that fails stops no other, and is thrown at the end. Not
   * even an interrupt returns sooner, or a write could land after the caller's next one.
   */
  <R> List<R> each(IntFunction<R> work) {
    if (count() == 1) {
      return List.of(work.apply(0));
    }
    List<CompletableFuture<R>> tasks =
        IntStream.range(0, count())
            .mapToObj(
                i -> CompletableFuture.supplyAsync(() -> work.apply(i), threads::inBackground))
            .toList();
    try {
      CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      throw RedisErrors.onThisThread(Objects.requireNonNull(e.getCause()));
    }
    return tasks.stream().map(CompletableFuture::join).toList();
  }

  boolean isClosed() {
    return closed.getCount() == 0;
  }

  void checkOpen() {
    if (isClosed()) {
      throw RedisErrors.closed(runner.subject);
    }
  }

  /** Refuses new calls and ends every wait. */
  void shut() {
    closed.countDown();
    rooms.shut();
  }
}
