package io.github.delayqueue.spring;

import java.lang.reflect.Field;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.UnifiedJedis;

/**
 * Reads where Spring Data Redis connects, and how. Its connection factory is the one place that has
 * the result of properties, service connections and customizers, on every version of Boot.
 */
final class SpringDataConnection {
  private static final String LETTUCE = "io.lettuce.core.RedisClient";

  private SpringDataConnection() {}

  /** Returns a new Jedis client for the same server, which the caller closes. */
  static UnifiedJedis clientLike(Object bean) {
    Object factory = bean;
    while (AopUtils.isAopProxy(factory)) {
      factory = AopProxyUtils.getSingletonTarget(factory);
      if (factory == null) {
        throw new UnsupportedConnection("a connection factory behind a proxy with no fixed target");
      }
    }
    if (ClassUtils.isPresent(LETTUCE, SpringDataConnection.class.getClassLoader())
        && factory instanceof LettuceConnectionFactory lettuce) {
      RedisConfiguration server = serverOf(lettuce, lettuce.getStandaloneConfiguration());
      Consumer<DefaultJedisClientConfig.Builder> options =
          LettuceOptions.of(lettuce.getClientConfiguration());
      // With read-from, Lettuce takes the address for any member of a group, and finds the primary.
      return server instanceof RedisStandaloneConfiguration member
              && lettuce.getClientConfiguration().getReadFrom().isPresent()
          ? JedisClients.ofPrimary(member, options)
          : JedisClients.of(server, options);
    } else if (factory instanceof JedisConnectionFactory jedis) {
      return JedisClients.of(
          serverOf(jedis, jedis.getStandaloneConfiguration()),
          JedisOptions.of(jedis.getClientConfiguration()));
    }
    throw new UnsupportedConnection("a connection factory of " + factory.getClass());
  }

  /**
   * The public getters will not do. For a static primary with replicas, and for a factory made from
   * a URI, they describe a server on localhost that the factory never uses.
   */
  private static RedisConfiguration serverOf(
      Object factory, @Nullable RedisConfiguration standalone) {
    Field field =
        ReflectionUtils.findField(factory.getClass(), "configuration", RedisConfiguration.class);
    if (field == null || !field.trySetAccessible()) {
      throw new UnsupportedConnection("the settings of this version of " + factory.getClass());
    }
    return ReflectionUtils.getField(field, factory) instanceof RedisConfiguration server
        ? server
        : Objects.requireNonNull(standalone);
  }
}
