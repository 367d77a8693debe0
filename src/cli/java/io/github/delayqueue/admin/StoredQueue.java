package io.github.delayqueue.admin;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.JedisGateway;
import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.QueueScripts;
import io.github.delayqueue.internal.store.ReportStore;
import io.github.delayqueue.internal.store.ScriptRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import redis.clients.jedis.UnifiedJedis;

/** A queue in Redis: the library's API for it, and the reads that this API does not have. */
public final class StoredQueue implements AutoCloseable {
  final List<Shard> shards = new ArrayList<>();
  final Monitor monitor;
  private final String name;
  private final StoredKind kind;
  private final DelayQueue.Builder builder;
  private final DelayQueue api;
  private final ReportStore reports;

  /** Only says which group an id has. */
  private final Shards grouping;

  StoredQueue(
      UnifiedJedis redis, String name, Catalog.Shape shape, AppSettings app, Monitor monitor) {
    int shardCount = shape.shards();
    kind = shape.kind();
    this.name = name;
    this.monitor = monitor;
    builder =
        DelayQueue.builder(redis, name)
            .shards(shardCount)
            .offset(app.offset())
            .delay(Duration.ZERO);
    if (app.lockKey() != null) {
      builder.lockKey(app.lockKey());
    }
    Settings settings = new Settings();
    Character separator = kind.separator();
    if (separator != null) {
      builder.groupBy(separator);
      settings.groupSeparator = separator.toString();
    } else if (kind.hasCounters()) {
      builder.counters();
      settings.counters = true;
    }
    api = builder.build();

    settings.shards = shardCount;
    settings.lockKey = app.lockKey();
    grouping = new Shards(List.of(), settings);
    Lifetime lifetime = new Lifetime("queue " + Log.quote(name));
    JedisGateway gateway = new JedisGateway(redis, lifetime.subject());
    reports = new ReportStore(new ScriptRunner(gateway, lifetime.subject()), name, settings);
    QueueScripts scripts =
        QueueScripts.of(
            gateway,
            name,
            settings,
            lifetime,
            key -> monitor.warn("The key " + key + " has lost data."),
            shard -> micros -> {});
    for (int i = 0; i < shardCount; i++) {
      shards.add(
          new Shard(scripts.shards().get(i), scripts.lock().ofShard(i), app.offset().toMillis()));
    }
  }

  public String name() {
    return name;
  }

  public StoredKind kind() {
    return kind;
  }

  public int shardCount() {
    return shards.size();
  }

  public DelayQueue api() {
    return api;
  }

  public Overview overview() {
    return new Overview(shards.stream().map(shard -> shard.overview(Overview.HORIZONS)).toList());
  }

  /** The running workers that report themselves, by host and process. */
  public List<WorkerReport> workers() {
    return Reports.read(reports, 0).workers();
  }

  /** The counts of the last 1 to 1,440 minutes, oldest first. The last one has not ended. */
  public List<Minute> history(int minutes) {
    return Reports.read(reports, Checks.range(minutes, 1, 24 * 60, "minutes")).history();
  }

  public Diagnosis diagnose(QueueStats stats, Overview overview, Duration stuckAfter) {
    return new Diagnosis(stats, overview, Reports.read(reports, Diagnosis.MINUTES), stuckAfter);
  }

  public IdState show(byte[] id) {
    return shardOf(id).show(id);
  }

  /** The letters of a shard come after its ids, so that an id which dies meanwhile is found. */
  public void export(Contents into) {
    QueueStats stats = api.stats();
    if (!kind.equals(StoredKind.ORDINARY)) {
      into.describe(kind);
    }
    if (kind.hasCounters() && (!stats.isPaused() || stats.inFlight() > 0)) {
      monitor.warn(
          "Workers may count increments that are also in this export. For exact sums, stop the producers, pause the queue, and wait until nothing is in flight.");
    }
    Monitor.Progress progress =
        monitor.begin("Exporting", stats.pending() + stats.inFlight() + stats.dead());
    for (Shard shard : shards) {
      shard.readIds(
          page -> {
            page.forEach(into::add);
            progress.advance(page.size());
          });
      shard.readLetters(
          null,
          true,
          page -> {
            page.forEach(into::add);
            progress.advance(page.size());
          });
    }
  }

  /** Adds as a producer would that remembers versions if the queue has any. */
  public Tally add(List<Item> items) {
    if (overview().rememberedVersions() > 0) {
      // The length does not matter, since nothing is acked here. It turns the check on.
      builder.rememberVersions(Duration.ofDays(1));
    }
    LongAdder stale = new LongAdder();
    int added;
    try (DelayQueue producer = builder.build()) {
      producer.addListener(
          new QueueListener() {
            @Override
            public void stale(int count) {
              stale.add(count);
            }
          });
      added = producer.addAll(items);
    }
    return new Tally(added, items.size() - added - stale.sum(), stale.sum());
  }

  Shard shardOf(byte[] id) {
    return shards.get(Shards.shardOf(groupOf(id), shards.size()));
  }

  /** Without groups, this is the id itself. */
  byte[] groupOf(byte[] id) {
    return grouping.groupOf(id);
  }

  /** Gives each shard its own values, in order. */
  <T> Tally put(List<T> values, Function<T, byte[]> idOf, BiFunction<Shard, List<T>, Tally> work) {
    values.forEach(value -> kind.checkId(idOf.apply(value)));
    Map<Shard, List<T>> own =
        values.stream().collect(Collectors.groupingBy(value -> shardOf(idOf.apply(value))));
    return shards.stream()
        .map(shard -> work.apply(shard, own.getOrDefault(shard, List.of())))
        .reduce(Tally.NONE, Tally::plus);
  }

  @Override
  public void close() {
    api.close();
  }

  @Override
  public String toString() {
    return "the queue " + Log.quote(name);
  }
}
