package io.github.delayqueue.support;

import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.JedisGateway;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.ReportStore;
import io.github.delayqueue.internal.store.ScriptRunner;
import io.github.delayqueue.internal.store.Stamp;
import java.time.Instant;
import redis.clients.jedis.UnifiedJedis;

/** Reports to a queue that exists, as a process would at another time. */
public final class PastReports {
  private PastReports() {}

  public static ReportStore at(Instant time, UnifiedJedis redis, String name) {
    Stamp.Queue queue =
        Stamp.parse(redis.hget(new Keys(name).name(Key.META), Stamp.FIELD)).orElseThrow();
    Settings settings = new Settings();
    settings.shards = queue.shards();
    settings.counters = queue.counters();
    settings.groupSeparator = queue.groupSeparator();
    return new ReportStore(
        new ScriptRunner(new JedisGateway(redis, name), name, time::toEpochMilli), name, settings);
  }
}
