package io.github.delayqueue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.base.ThreadPools;
import io.github.delayqueue.internal.consume.Claims;
import io.github.delayqueue.internal.consume.Dequeuer;
import io.github.delayqueue.internal.consume.ShardHealth;
import io.github.delayqueue.internal.consume.ShardReader;
import io.github.delayqueue.internal.consume.WaitingRooms;
import io.github.delayqueue.internal.jedis.RedisGateway;
import io.github.delayqueue.internal.produce.Writer;
import io.github.delayqueue.internal.queue.Controls;
import io.github.delayqueue.internal.queue.DeadLetterOffice;
import io.github.delayqueue.internal.queue.FanOut;
import io.github.delayqueue.internal.queue.Inspector;
import io.github.delayqueue.internal.queue.Listing;
import io.github.delayqueue.internal.queue.Reporter;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.LockProtocol;
import io.github.delayqueue.internal.store.QueueScripts;
import io.github.delayqueue.internal.store.ReportStore;
import io.github.delayqueue.internal.store.ScriptRunner;
import io.github.delayqueue.internal.store.ZSetStore;
import io.github.delayqueue.internal.work.RunningCalls;
import io.github.delayqueue.internal.work.WorkContext;
import io.github.delayqueue.internal.work.Workers;
import java.util.List;
import java.util.stream.IntStream;

/** Assembles the parts that a queue and its views share, and closes them in order. */
final class QueueParts {
  private static final long SEND_AT_CLOSE_MILLIS = 10_000;

  final String name;
  final Settings settings;
  final QueueEvents events;
  final RedisLock publicLock;
  final Writer writer;
  final Inspector inspector;
  final Listing listing;
  final Controls controls;
  final Dequeuer dequeuer;
  final Claims claims;
  final DeadLetterOffice deadLetters;
  final WorkContext workContext;
  final Workers workers;

  private final Lifetime lifetime;
  private final ThreadPools threads;
  private final WaitingRooms rooms;
  private final Reporter reporter;

  QueueParts(RedisGateway redis, String name, Lifetime lifetime, Settings settings) {
    this.name = name;
    this.lifetime = lifetime;
    this.settings = settings;
    threads = new ThreadPools(settings.shards);
    // Reports keep to the server's clock even in a test, because the tool reads them by it.
    ReportStore reports =
        new ReportStore(new ScriptRunner(redis, lifetime.subject()), name, settings);
    reporter = new Reporter(redis.client(), reports, settings);
    events = new QueueEvents(lifetime.subject(), task -> threads.callListeners(0, task), reporter);

    List<Keys> keys = keysOf(name, settings);
    rooms = new WaitingRooms(redis, settings, keys.stream().map(Keys::channel).toList(), lifetime);
    QueueScripts scripts =
        QueueScripts.of(
            redis,
            name,
            settings,
            lifetime,
            events::keyLost,
            shard -> micros -> rooms.hint(shard, micros));
    List<ZSetStore> stores =
        scripts.shards().stream().map(shard -> new ZSetStore(shard, settings, events)).toList();
    LockProtocol lock = scripts.lock();
    publicLock = new RedisLock(lock);

    Shards shards = new Shards(stores, settings);
    FanOut allShards = new FanOut(shards.count(), threads, lifetime);
    ShardHealth health = new ShardHealth(shards, rooms, events, threads, lifetime);
    writer = new Writer(shards, allShards, settings, events, threads, lifetime);
    inspector = new Inspector(shards, allShards, lifetime);
    listing = new Listing(shards, allShards);
    controls = new Controls(shards, allShards, writer::awaitAccepted, lock);
    dequeuer =
        new Dequeuer(
            new ShardReader(shards, health, events, settings.leaseMillis), rooms, lifetime);
    claims = new Claims(dequeuer, shards, settings);
    deadLetters = new DeadLetterOffice(shards, lock, lifetime);

    workContext =
        new WorkContext(claims, new RunningCalls(shards.count()), events, settings, lifetime);
    workers = new Workers(workContext, reporter);
  }

  private static List<Keys> keysOf(String name, Settings settings) {
    // This also refuses a name whose keys cannot share a slot.
    Keys root = new Keys(name);
    if (settings.lockKey != null && root.holdsQueueData(settings.lockKey)) {
      throw new IllegalArgumentException(
          "lockKey must not be a key that holds the queue's data, but is "
              + Log.quote(settings.lockKey));
    }
    return IntStream.range(0, settings.shards)
        .mapToObj(shard -> Keys.ofShard(name, shard, settings.shards))
        .toList();
  }

  void close() {
    // Workers go first, because their handlers may still add.
    workers.close();

    Deadline deadline = Deadline.afterMillis(SEND_AT_CLOSE_MILLIS);
    lifetime.close();
    rooms.wakeAll();
    writer.close(deadline);
    rooms.stopListening(deadline);
    threads.close(deadline);
    reporter.close(deadline);
  }
}
