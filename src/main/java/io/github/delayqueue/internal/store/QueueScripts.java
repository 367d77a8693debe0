package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.RedisGateway;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/** All that runs scripts on one queue, for the library and for the command-line tool. */
public record QueueScripts(List<ShardScripts> shards, LockProtocol lock) {
  /** {@code onHint} gives each shard what takes its hints, as {@link ShardScripts} describes. */
  public static QueueScripts of(
      RedisGateway redis,
      String name,
      Settings settings,
      Lifetime lifetime,
      Consumer<String> onLostKey,
      IntFunction<LongConsumer> onHint) {
    ScriptRunner runner = new ScriptRunner(redis, lifetime.subject(), settings.testClock);
    List<ShardScripts> shards = new ArrayList<>();
    List<String> ownLocks = new ArrayList<>();
    for (int i = 0; i < settings.shards; i++) {
      Keys keys = Keys.ofShard(name, i, settings.shards);
      shards.add(
          new ShardScripts(
              runner, settings, onLostKey, name, keys, onHint.apply(i), System::nanoTime));
      ownLocks.add(keys.lock());
    }
    List<String> lockKeys = settings.lockKey == null ? ownLocks : List.of(settings.lockKey);
    return new QueueScripts(
        shards,
        new LockProtocol(
            runner, lockKeys, settings.lockTimeoutMillis, settings.lockRetryMillis, lifetime));
  }
}
