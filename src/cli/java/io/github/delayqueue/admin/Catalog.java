package io.github.delayqueue.admin;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.Stamp;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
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

/** Finds queues by their stamps, which give each one's name, kind and count of shards. */
public final class Catalog {
  /** A queue, and the key prefix of the client that wrote it. */
  public record QueueName(String name, String keyPrefix) {}

  /** What a queue's first write fixes. */
  public record Shape(int shards, StoredKind kind) {}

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
  public NavigableSet<QueueName> scan() {
    NavigableSet<QueueName> found =
        new TreeSet<>(Comparator.comparing(QueueName::name).thenComparing(QueueName::keyPrefix));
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

  /** A sorted set that the library has not yet written to is an ordinary queue with one shard. */
  public Optional<Shape> shapeOf(String name) {
    Checks.id(name, "The queue's name");
    String text = redis.hget(new Keys(name).name(Key.META), Stamp.FIELD);
    if (text == null) {
      return holdsIds(name) ? Optional.of(new Shape(1, StoredKind.ORDINARY)) : Optional.empty();
    }
    Stamp.Queue stamp =
        Stamp.parse(text)
            .orElseThrow(
                () ->
                    new Failure(
                        Failure.Kind.FAILED,
                        "This version of the tool does not know the format or the kind of the queue "
                            + Log.quote(name)
                            + ", and has changed nothing. Use a newer one. The stamp is "
                            + Log.quote(text)
                            + "."));
    if (!stamp.name().equals(name)) {
      throw Failure.notFound(
          "There is no queue "
              + Log.quote(name)
              + ". Its keys belong to the queue "
              + Log.quote(stamp.name())
              + ".");
    }
    return Optional.of(new Shape(stamp.shards(), kindOf(stamp)));
  }

  /** Returns nothing if there is no such queue. */
  public Optional<StoredQueue> open(String name) {
    return shapeOf(name).map(shape -> new StoredQueue(redis, name, shape, app, monitor));
  }

  /** Opens only what a scan would find, and so no sorted set that is some other program's. */
  public Optional<StoredQueue> openStamped(String name) {
    Checks.id(name, "The queue's name");
    return redis.hexists(new Keys(name).name(Key.META), Stamp.FIELD)
        ? open(name)
        : Optional.empty();
  }

  /** Returns nothing for a missing queue, and refuses one that is not as it is wanted. */
  public Optional<Shape> shapeOf(
      String name, @Nullable Integer wantedShards, @Nullable StoredKind wantedKind) {
    Optional<Shape> found = shapeOf(name);
    found.ifPresent(shape -> check(name, shape, wantedShards, wantedKind));
    return found;
  }

  /** A missing queue is created by the first write to it. */
  public StoredQueue openForWriting(String name, Shape shape) {
    return new StoredQueue(redis, name, shape, app, monitor);
  }

  private static void check(
      String name, Shape shape, @Nullable Integer wantedShards, @Nullable StoredKind wantedKind) {
    String subject = "The queue " + Log.quote(name);
    if (wantedShards != null && shape.shards() != wantedShards) {
      throw Failure.badInput(
          subject
              + " already has "
              + Words.count(shape.shards(), "shard")
              + ", not "
              + wantedShards
              + ".");
    } else if (wantedKind != null && !shape.kind().equals(wantedKind)) {
      throw Failure.badInput(
          subject
              + " is already "
              + shape.kind().describe()
              + ", not "
              + wantedKind.describe()
              + ".");
    }
  }

  private static StoredKind kindOf(Stamp.Queue stamp) {
    String separator = stamp.groupSeparator();
    if (separator != null) {
      return StoredKind.groupedBy(separator, "The stamp's separator");
    }
    return stamp.counters() ? StoredKind.COUNTERS : StoredKind.ORDINARY;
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
  private Optional<QueueName> queueAt(Jedis node, String key) {
    return stampAt(node, key)
        .flatMap(Stamp::nameIn)
        .flatMap(
            name -> {
              String ownKey = new Keys(name).name(Key.META);
              return key.endsWith(ownKey)
                  ? Optional.of(
                      new QueueName(name, key.substring(0, key.length() - ownKey.length())))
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
