package io.github.delayqueue.internal.jedis;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandObjects;
import redis.clients.jedis.Connection;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;
import redis.clients.jedis.util.Pool;

/**
 * Reaches a client's pools and connections. No public method gives them on every client type and
 * Jedis version, so this reads seven fields that Jedis 5.2 to 8.0 share. Nothing else depends on
 * them.
 */
final class JedisAccess {
  private static final @Nullable Field PROVIDER = field(UnifiedJedis.class, "provider");
  private static final @Nullable Field COMMANDS = field(UnifiedJedis.class, "commandObjects");
  private static final @Nullable Field EXECUTOR = field(UnifiedJedis.class, "executor");
  private static final @Nullable Field PREFIX = field(CommandObjects.class, "keyPreProcessor");
  private static final @Nullable Field PRIMARY = field(SentineledConnectionProvider.class, "pool");
  private static final @Nullable Field MEMBER_OF = field(Connection.class, "memberOf");
  private static final @Nullable Field SOCKET = field(Connection.class, "socket");

  /**
   * Whether to ask a kind of provider for its pools. The interface's own {@code getConnectionMap}
   * borrows a connection instead, and so does that of a provider which passes the call on to it.
   */
  private static final ClassValue<AtomicBoolean> LISTS_ITS_POOLS =
      new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> provider) {
          try {
            Class<?> owner = provider.getMethod("getConnectionMap").getDeclaringClass();
            return new AtomicBoolean(owner != ConnectionProvider.class);
          } catch (NoSuchMethodException e) {
            return new AtomicBoolean(false);
          }
        }
      };

  private JedisAccess() {}

  /** Null for a client that wraps a single connection, or that is a proxy for another. */
  static @Nullable ConnectionProvider provider(UnifiedJedis redis) {
    return (ConnectionProvider) read(PROVIDER, redis);
  }

  /** Builds commands as the client would, with its key prefix and its routing. */
  static @Nullable CommandObjects commands(UnifiedJedis redis) {
    return (CommandObjects) read(COMMANDS, redis);
  }

  /** Whether the client is known to send keys as they are. It may get a prefix at any time. */
  static boolean keepsKeys(CommandObjects commands) {
    return PREFIX != null && isJedisClass(commands) && read(PREFIX, commands) == null;
  }

  /** What the client sends its commands through. */
  static @Nullable Class<?> executorClass(UnifiedJedis redis) {
    Object executor = read(EXECUTOR, redis);
    return executor == null ? null : executor.getClass();
  }

  /** False for a subclass of the application's, whose methods must not be bypassed. */
  static boolean isJedisClass(@Nullable Object value) {
    return value != null && value.getClass().getPackageName().startsWith("redis.clients.jedis");
  }

  /** The pools in use now. A failover may replace them while the client lives on. */
  static List<Pool<Connection>> pools(@Nullable ConnectionProvider provider) {
    if (provider instanceof SentineledConnectionProvider) {
      return poolsAmong(Collections.singleton(read(PRIMARY, provider)));
    }
    if (provider == null || !LISTS_ITS_POOLS.get(provider.getClass()).get()) {
      return List.of();
    }
    Collection<?> values;
    try {
      values = provider.getConnectionMap().values();
    } catch (UnsupportedOperationException e) {
      return List.of();
    }
    for (Object value : values) {
      if (value instanceof Connection borrowed) {
        LISTS_ITS_POOLS.get(provider.getClass()).set(false);
        borrowed.close();
      }
    }
    return poolsAmong(values);
  }

  /** The pool that a borrowed connection came from, if there is one. */
  static List<Pool<Connection>> poolOf(Connection connection) {
    return poolsAmong(Collections.singleton(read(MEMBER_OF, connection)));
  }

  /** Unlike {@code disconnect}, this leaves the client-side cache of the application as it is. */
  static void closeSocket(Connection connection) throws IOException {
    connection.setBroken();
    if (read(SOCKET, connection) instanceof Socket socket) {
      socket.close();
    } else {
      connection.disconnect();
    }
  }

  @SuppressWarnings("unchecked") // A provider's pools hold what it provides.
  private static List<Pool<Connection>> poolsAmong(Collection<? extends @Nullable Object> values) {
    List<Pool<Connection>> pools = new ArrayList<>(values.size());
    for (Object value : values) {
      if (value instanceof Pool<?> pool) {
        pools.add((Pool<Connection>) pool);
      }
    }
    return pools;
  }

  private static @Nullable Field field(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      return field.trySetAccessible() ? field : null;
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  private static @Nullable Object read(@Nullable Field field, Object owner) {
    try {
      return field == null ? null : field.get(owner);
    } catch (IllegalAccessException e) {
      return null;
    }
  }
}
