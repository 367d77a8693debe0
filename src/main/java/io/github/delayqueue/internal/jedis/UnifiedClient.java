package io.github.delayqueue.internal.jedis;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandObjects;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.executors.ClusterCommandExecutor;
import redis.clients.jedis.executors.DefaultCommandExecutor;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.util.JedisClusterCRC16;
import redis.clients.jedis.util.Pool;

/** A pooled, Sentinel, Cluster or multi-database client, or a Spring proxy for one. */
final class UnifiedClient implements Client {
  /**
   * What never changes in a client. Every call needs it, and to read it again would slow a lone
   * add.
   *
   * @param fixedServers null if a failover may replace them
   */
  private record Parts(
      UnifiedJedis client,
      @Nullable ConnectionProvider provider,
      @Nullable CommandObjects commands,
      @Nullable List<Server<?>> fixedServers,
      boolean isPlain,
      boolean maySendTwice) {

    static Parts of(UnifiedJedis client) {
      ConnectionProvider provider = JedisAccess.provider(client);
      Class<?> executor = JedisAccess.executorClass(client);
      boolean hasOnePool =
          provider != null && provider.getClass() == PooledConnectionProvider.class;
      return new Parts(
          client,
          provider,
          JedisAccess.commands(client),
          hasOnePool ? serversOf(JedisAccess.pools(provider)) : null,
          (executor == DefaultCommandExecutor.class || executor == ClusterCommandExecutor.class)
              && JedisAccess.isJedisClass(client)
              && JedisAccess.isJedisClass(provider),
          executor != DefaultCommandExecutor.class);
    }
  }

  private final UnifiedJedis redis;
  private volatile @Nullable Parts lastParts;

  UnifiedClient(UnifiedJedis redis) {
    this.redis = redis;
  }

  @Override
  public Object identity() {
    return redis;
  }

  @Override
  public Object run(ScriptCall call) {
    try {
      return redis.evalsha(call.sha(), call.keys(), call.args());
    } catch (JedisNoScriptException e) {
      return redis.eval(call.source(), call.keys(), call.args());
    }
  }

  @Override
  public Object run(HeldConnection held, ScriptCall call) {
    CommandObjects commands = Objects.requireNonNull(commands());
    if (JedisAccess.keepsKeys(commands)) {
      return held.run(call);
    }
    Connection connection = held.connection();
    try {
      return connection.executeCommand(commands.evalsha(call.sha(), call.keys(), call.args()));
    } catch (JedisNoScriptException e) {
      return connection.executeCommand(commands.eval(call.source(), call.keys(), call.args()));
    }
  }

  @Override
  public boolean isPlain() {
    return parts().isPlain;
  }

  @Override
  public boolean maySendTwice() {
    return parts().maySendTwice;
  }

  @Override
  public byte[] actualKey(byte[] key) {
    CommandObjects commands = commands();
    if (commands == null) {
      return key;
    }
    // The key is the second word of a GET that is built as the client would, and never sent.
    Iterator<Rawable> words = commands.get(key).getArguments().iterator();
    words.next();
    return words.next().getRaw();
  }

  @Override
  public boolean isCluster() {
    return provider() instanceof ClusterConnectionProvider;
  }

  @Override
  public boolean lendsConnections() {
    return provider() != null && commands() != null;
  }

  @Override
  public HeldConnection borrow(byte[] key) {
    Connection connection =
        Objects.requireNonNull(provider())
            .getConnection(Objects.requireNonNull(commands()).get(key).getArguments());
    return new HeldConnection(connection, connection::close);
  }

  @Override
  public List<Server<?>> servers() {
    Parts parts = parts();
    return parts.fixedServers != null
        ? parts.fixedServers
        : serversOf(JedisAccess.pools(parts.provider));
  }

  @Override
  public List<Server<?>> findPrimaries() {
    ConnectionProvider provider = provider();
    if (provider instanceof ClusterConnectionProvider cluster) {
      // The provider lists replicas too, and before Jedis 7 does not say which they are.
      return IntStream.range(0, ClusterSlots.COUNT)
          .mapToObj(cluster::getNode)
          .distinct()
          .<Server<?>>flatMap(node -> Stream.ofNullable(serverAt(node, cluster)))
          .toList();
    }
    List<Server<?>> listed = servers();
    if (!listed.isEmpty() || provider == null) {
      return listed;
    }
    try (Connection sample = provider.getConnection()) {
      return serversOf(JedisAccess.poolOf(sample));
    }
  }

  @Override
  public @Nullable Server<?> serverOf(byte[] key) {
    if (provider() instanceof ClusterConnectionProvider cluster) {
      return serverAt(cluster.getNode(JedisClusterCRC16.getSlot(actualKey(key))), cluster);
    }
    List<Server<?>> servers = servers();
    return servers.size() == 1 ? servers.get(0) : null;
  }

  @Override
  public void renewSlots(HeldConnection held) {
    if (provider() instanceof ClusterConnectionProvider cluster) {
      ClusterRetryThread.run(
          () -> {
            cluster.renewSlotCache(held.connection());
            return true;
          },
          new JedisConnectionException("no thread could be started to read the slot map"));
    }
  }

  private @Nullable ConnectionProvider provider() {
    return parts().provider;
  }

  private @Nullable CommandObjects commands() {
    return parts().commands;
  }

  @SuppressWarnings("ReferenceEquality") // A proxy may come to stand for another client.
  private Parts parts() {
    UnifiedJedis target = SpringProxies.targetOf(redis);
    Parts parts = lastParts;
    if (parts == null || parts.client != target) {
      parts = Parts.of(target);
      lastParts = parts;
    }
    return parts;
  }

  private static @Nullable Server<?> serverAt(
      @Nullable HostAndPort node, ClusterConnectionProvider cluster) {
    Pool<Connection> pool = node == null ? null : cluster.getNodes().get(node.toString());
    return pool == null ? null : server(pool);
  }

  private static List<Server<?>> serversOf(List<Pool<Connection>> pools) {
    // Every call to a Cluster or through Sentinel comes here, and a stream would slow a lone add
    // down.
    List<Server<?>> servers = new ArrayList<>(pools.size());
    pools.forEach(pool -> servers.add(server(pool)));
    return servers;
  }

  private static Server<Connection> server(Pool<Connection> pool) {
    return new Server<>(pool, connection -> connection, null);
  }
}
