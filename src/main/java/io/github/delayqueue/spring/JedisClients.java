package io.github.delayqueue.spring;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.NamedNode;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.util.StringUtils;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;

/**
 * Builds a standalone, Sentinel or Cluster client. Spring Boot chooses the version of Jedis, so
 * this uses only constructors that Jedis 6 to 8 share.
 */
final class JedisClients {
  private static final int CLUSTER_ATTEMPTS = 5;

  private JedisClients() {}

  static UnifiedJedis of(
      RedisConfiguration server, Consumer<DefaultJedisClientConfig.Builder> options) {
    if (server instanceof RedisStandaloneConfiguration one) {
      JedisClientConfig config =
          config(one.getUsername(), one.getPassword(), one.getDatabase(), options);
      HostAndPort address = new HostAndPort(one.getHostName(), one.getPort());
      return new ProvidedClient(new PooledConnectionProvider(address, config, pool()));
    } else if (server instanceof RedisSentinelConfiguration sentinel) {
      return sentinel(sentinel, options);
    } else if (server instanceof RedisClusterConfiguration cluster) {
      return cluster(cluster, options);
    } else if (server instanceof RedisSocketConfiguration) {
      throw new UnsupportedConnection("a Unix socket (RedisSocketConfiguration)");
    } else if (server instanceof RedisStaticMasterReplicaConfiguration) {
      throw new UnsupportedConnection(
          "a static list of replicas (spring.data.redis.masterreplica)");
    }
    throw new UnsupportedConnection("a " + server.getClass().getName());
  }

  /** Connects to the member, or to its primary while it is a replica. */
  static UnifiedJedis ofPrimary(
      RedisStandaloneConfiguration member, Consumer<DefaultJedisClientConfig.Builder> options) {
    PrimaryLookup lookup =
        new PrimaryLookup(config(member.getUsername(), member.getPassword(), 0, resp2(options)));
    return of(member, options.andThen(config -> config.hostAndPortMapper(lookup)));
  }

  static int millis(Duration timeout) {
    return (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
  }

  private static UnifiedJedis sentinel(
      RedisSentinelConfiguration group, Consumer<DefaultJedisClientConfig.Builder> options) {
    NamedNode primary = Objects.requireNonNull(group.getMaster(), "the Sentinel master");
    return new ProvidedClient(
        new SentineledConnectionProvider(
            primary.getName(),
            config(group.getUsername(), group.getPassword(), group.getDatabase(), options),
            pool(),
            addressesOf(group.getSentinels()),
            config(group.getSentinelUsername(), group.getSentinelPassword(), 0, resp2(options))));
  }

  @SuppressWarnings("deprecation") // Its successor is not in Jedis 6.
  private static UnifiedJedis cluster(
      RedisClusterConfiguration cluster, Consumer<DefaultJedisClientConfig.Builder> options) {
    Integer redirects = cluster.getMaxRedirects();
    return new JedisCluster(
        addressesOf(cluster.getClusterNodes()),
        config(cluster.getUsername(), cluster.getPassword(), 0, options),
        redirects == null ? CLUSTER_ATTEMPTS : Math.max(redirects, redirects + 1),
        pool());
  }

  /** Jedis 8 cannot negotiate on a plain connection, and warns unless the protocol is given. */
  private static Consumer<DefaultJedisClientConfig.Builder> resp2(
      Consumer<DefaultJedisClientConfig.Builder> options) {
    return options.andThen(config -> config.protocol(RedisProtocol.RESP2));
  }

  private static JedisClientConfig config(
      @Nullable String user,
      RedisPassword password,
      int database,
      Consumer<DefaultJedisClientConfig.Builder> options) {
    DefaultJedisClientConfig.Builder config = DefaultJedisClientConfig.builder().database(database);
    if (StringUtils.hasText(user)) {
      // Jedis logs in only if it has a password, and a user with "nopass" takes any.
      config.user(user).password("");
    }
    password.toOptional().map(String::new).ifPresent(config::password);
    options.accept(config);
    return config.build();
  }

  private static Set<HostAndPort> addressesOf(Set<RedisNode> nodes) {
    Set<HostAndPort> addresses = new LinkedHashSet<>();
    for (RedisNode node : nodes) {
      addresses.add(
          new HostAndPort(
              node.getHost(), Objects.requireNonNull(node.getPort(), "the port of " + node)));
    }
    return addresses;
  }

  private static ConnectionPoolConfig pool() {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setJmxEnabled(false);
    return pool;
  }

  /** Reaches a protected constructor. The connections choose the protocol. */
  private static final class ProvidedClient extends UnifiedJedis {
    ProvidedClient(ConnectionProvider provider) {
      super(provider, (RedisProtocol) null);
    }
  }
}
