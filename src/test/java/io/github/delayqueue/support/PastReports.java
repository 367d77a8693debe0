package io.github.delayqueue.support;

import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.JedisGateway;
import io.github.delayqueue.internal.store.ReportStore;
import io.github.delayqueue.internal.store.ScriptRunner;
import java.time.Instant;
import redis.clients.jedis.UnifiedJedis;

/** Reports to an ordinary queue as a process would at another time. */
public final class PastReports {
  private PastReports() {}

  public static ReportStore at(Instant time, UnifiedJedis redis, String name, int shards) {
    Settings settings = new Settings();
    settings.shards = shards;
    return new ReportStore(
        new ScriptRunner(new JedisGateway(redis, name), name, time::toEpochMilli), name, settings);
  }
}
