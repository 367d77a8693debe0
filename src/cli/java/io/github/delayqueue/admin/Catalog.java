package io.github.delayqueue.admin;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.Stamp;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.resps.ScanResult;

/** Finds queues by their stamps, which give each one's name and count of shards. */
public final class Catalog {
  /** A queue, and the key prefix of the client that wrote it. */
  public record Found(String name, String keyPrefix) {}

  private final UnifiedJedis redis;
  private final ConnectionProvider provider;
  private final AppSettings app;
  private final Monitor monitor;

  /** The client adds the application's key prefix, and the connections of its provider do not. */
  public Catalog(
      UnifiedJedis redis, ConnectionProvider provider, AppSettings app, Monitor monitor) {
    this.redis = redis;
    this.provider = provider;
    this.app = app;
    this.monitor = monitor;
  }

  /** Scans the keys of every primary. Only a queue with the application's prefix can be opened. */
  public NavigableSet<Found> scan() {
    NavigableSet<Found> found =
        new TreeSet<>(Comparator.comparing(Found::name).thenComparing(Found::keyPrefix));
    Monitor.Progress progress = monitor.begin("Scanning keys", 0);
    ScanParams metaKeys = new ScanParams().match("*:meta").count(1000);
    for (Supplier<Connection> primary : primaries()) {
      try (Jedis node = new Jedis(primary.get())) {
        String cursor = ScanParams.SCAN_POINTER_START;
        do {
          ScanResult<String> page = node.scan(cursor, metaKeys, "hash");
          page.getResult().forEach(key -> queueAt(node, key).ifPresent(found::add));
          cursor = page.getCursor();
          progress.show(() -> Words.count(found.size(), "queue") + " so far");
        } while (!cursor.equals(ScanParams.SCAN_POINTER_START));
      }
    }
    return found;
  }

  /** A sorted set that the library has not yet written to counts as a queue with one shard. */
  public OptionalInt shardsOf(String name) {
    Checks.id(name, "The queue's name");
    String text = redis.hget(new Keys(name).name(Key.META), Stamp.FIELD);
    if (text == null) {
      return holdsIds(name) ? OptionalInt.of(1) : OptionalInt.empty();
    }
    Stamp.Queue stamp =
        Stamp.parse(text)
            .orElseThrow(
                () ->
                    new Failure(
                        Failure.Kind.FAILED,
                        "This version of the tool cannot read the stamp " + Log.quote(text) + "."));
    if (!stamp.name().equals(name)) {
      throw Failure.notFound(
          "There is no queue "
              + Log.quote(name)
              + ". Its keys belong to the queue "
              + Log.quote(stamp.name())
              + ".");
    }
    return OptionalInt.of(stamp.shards());
  }

  /** Returns nothing if there is no such queue. */
  public Optional<StoredQueue> open(String name) {
    return shardsOf(name).stream()
        .mapToObj(shards -> new StoredQueue(redis, name, shards, app, monitor))
        .findAny();
  }

  /** A missing queue is created by the first write to it, with one shard unless more are wanted. */
  public StoredQueue openForWriting(String name, @Nullable Integer wantedShards) {
    int shards = shardsOf(name).orElse(Objects.requireNonNullElse(wantedShards, 1));
    if (wantedShards != null && shards != wantedShards) {
      throw Failure.badInput(
          "The queue "
              + Log.quote(name)
              + " already has "
              + Words.count(shards, "shard")
              + ", not "
              + wantedShards
              + ".");
    }
    return new StoredQueue(redis, name, shards, app, monitor);
  }

  private List<Supplier<Connection>> primaries() {
    if (provider instanceof ClusterConnectionProvider cluster) {
      return cluster.getPrimaryNodes().values().stream()
          .<Supplier<Connection>>map(pool -> pool::getResource)
          .toList();
    }
    return List.of(provider::getConnection);
  }

  private boolean holdsIds(String name) {
    try {
      return redis.zcard(name) > 0;
    } catch (JedisDataException e) {
      if (String.valueOf(e.getMessage()).startsWith("WRONGTYPE")) {
        throw Failure.badInput("The key " + Log.quote(name) + " holds other data, not a queue.");
      }
      throw e;
    }
  }

  /** Only the stamp under a queue's own name counts, and not those of its shards. */
  private Optional<Found> queueAt(Jedis node, String key) {
    return stampAt(node, key)
        .flatMap(Stamp::parse)
        .flatMap(
            stamp -> {
              String ownKey = new Keys(stamp.name()).name(Key.META);
              return key.endsWith(ownKey)
                  ? Optional.of(
                      new Found(stamp.name(), key.substring(0, key.length() - ownKey.length())))
                  : Optional.empty();
            });
  }

  private Optional<String> stampAt(Jedis node, String key) {
    try {
      return Optional.ofNullable(node.hget(key, Stamp.FIELD));
    } catch (JedisAccessControlException e) {
      return Optional.empty();
    } catch (JedisRedirectionException e) {
      // The key's slot is on the move.
      return Optional.ofNullable(redis.hget(key.substring(app.keyPrefix().length()), Stamp.FIELD));
    }
  }
}
