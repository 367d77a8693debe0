package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.internal.base.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.builders.AbstractClientBuilder;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;
import redis.clients.jedis.util.PrefixedKeyArgumentPreProcessor;
import redis.clients.jedis.util.SafeEncoder;

/** The connection to a single server, a Sentinel group or a Cluster. */
final class Server implements AutoCloseable {
  /** Longer than Jedis's default, since an operator often meets a server that is in trouble. */
  private static final int SOCKET_TIMEOUT_MILLIS = 10_000;

  /** By default a pool waits forever, even for connections that an error has leaked. */
  private static final Duration POOL_WAIT = Duration.ofSeconds(30);

  final UnifiedJedis redis;
  final ConnectionProvider provider;

  private Server(
      AbstractClientBuilder<?, ? extends UnifiedJedis> builder,
      ConnectionProvider provider,
      JedisClientConfig config) {
    this.provider = provider;
    builder.connectionProvider(provider);
    builder.clientConfig(config);
    redis = builder.build();
  }

  static Server connect(Options options, Map<String, String> environment) {
    List<ServerUrl> urls = urlsOf(options, environment);
    ServerUrl url = urls.get(0);
    Set<HostAndPort> addresses =
        new LinkedHashSet<>(urls.stream().flatMap(one -> one.addresses().stream()).toList());
    String password =
        Stream.of(
                url.password(),
                environment.get("DELAY_QUEUE_PASSWORD"),
                environment.get("REDISCLI_AUTH"))
            .filter(given -> given != null && !given.isEmpty())
            .findFirst()
            .orElse(url.user() == null ? null : "");
    JedisClientConfig config =
        transport(url, options)
            .user(url.user())
            .password(password)
            .database(url.database())
            .commandKeyArgumentPreProcessor(
                options.keyPrefix.isEmpty()
                    ? null
                    : new PrefixedKeyArgumentPreProcessor(options.keyPrefix))
            .build();
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setJmxEnabled(false);
    pool.setMaxWait(POOL_WAIT);

    String master = options.sentinelMaster != null ? options.sentinelMaster : url.master();
    if (master != null) {
      JedisClientConfig forSentinels =
          transport(url, options)
              .password(environment.get("DELAY_QUEUE_SENTINEL_PASSWORD"))
              .build();
      try {
        return new Server(
            RedisSentinelClient.builder().masterName(master).sentinels(addresses),
            new SentineledConnectionProvider(master, config, pool, addresses, forSentinels),
            config);
      } catch (JedisException e) {
        // Jedis has no type for this error, and trying again would not help.
        if (String.valueOf(e.getMessage()).contains("not monitored")) {
          throw new Failure(
              Failure.Kind.FAILED, "The sentinels know no master " + Log.quote(master) + ".");
        }
        throw e;
      }
    }
    String mode = modeOf(addresses, config);
    if (mode.equals("cluster")) {
      return new Server(
          RedisClusterClient.builder().nodes(addresses),
          new ClusterConnectionProvider(addresses, config, pool),
          config);
    } else if (mode.equals("sentinel")) {
      throw Failure.badInput(
          "The URL names a sentinel. Add --sentinel with the name of its master.");
    } else if (addresses.size() > 1) {
      throw Failure.badInput(
          "Several URLs need a Cluster or --sentinel, but this is a single server.");
    }
    return new Server(
        RedisClient.builder(),
        new PooledConnectionProvider(url.addresses().get(0), config, pool),
        config);
  }

  @Override
  public void close() {
    redis.close();
  }

  static List<ServerUrl> urlsOf(Options options, Map<String, String> environment) {
    List<String> urls =
        options.urls.isEmpty()
            ? Stream.ofNullable(environment.get("DELAY_QUEUE_URL")).toList()
            : options.urls;
    if (urls.isEmpty()) {
      throw Failure.badInput(
          "Name the server with --url redis://host:port, or in DELAY_QUEUE_URL.");
    }
    return urls.stream().map(ServerUrl::parse).toList();
  }

  /** Asks the first server that answers. Every user may send HELLO. */
  private static String modeOf(Set<HostAndPort> addresses, JedisClientConfig config) {
    for (Iterator<HostAndPort> next = addresses.iterator(); ; ) {
      try (Connection connection = new Connection(next.next(), config)) {
        connection.sendCommand(Protocol.Command.HELLO, "2");
        List<?> fields = (List<?>) SafeEncoder.encodeObject(connection.getOne());
        return String.valueOf(fields.get(fields.indexOf("mode") + 1));
      } catch (JedisConnectionException e) {
        if (!next.hasNext()) {
          throw e;
        }
      }
    }
  }

  @SuppressWarnings("deprecation") // SslOptions takes neither a PEM file nor the JVM's key store.
  private static DefaultJedisClientConfig.Builder transport(ServerUrl url, Options options) {
    DefaultJedisClientConfig.Builder config =
        DefaultJedisClientConfig.builder().resp2().socketTimeoutMillis(SOCKET_TIMEOUT_MILLIS);
    if (url.isTls()) {
      SSLParameters checkHostName = new SSLParameters();
      checkHostName.setEndpointIdentificationAlgorithm("HTTPS");
      if (options.tlsHost != null) {
        // Java accepts a certificate for the name that the handshake asks for.
        checkHostName.setServerNames(List.of(serverName(options.tlsHost)));
      }
      config.ssl(true).sslParameters(checkHostName);
      if (options.trustedCertificates != null) {
        config.sslSocketFactory(trusting(options.trustedCertificates));
      }
    } else if (options.trustedCertificates != null || options.tlsHost != null) {
      throw Failure.badInput("--cacert and --tls-host need a URL that begins with rediss://.");
    }
    return config;
  }

  private static SNIHostName serverName(String host) {
    try {
      return new SNIHostName(host);
    } catch (IllegalArgumentException e) {
      throw Failure.badInput("--tls-host must be a host name alone, such as redis.example.com.");
    }
  }

  private static SSLSocketFactory trusting(Path pemFile) {
    try (InputStream pem = Files.newInputStream(pemFile)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      if (store.size() == 0) {
        throw Failure.badInput(pemFile + " holds no certificate.");
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw Failure.badInput("Cannot read certificates from " + pemFile + ": " + e);
    }
  }
}
