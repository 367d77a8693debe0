package io.github.delayqueue.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/**
 * Tells ahead-of-time processing what the library reads as a resource or by reflection. {@link
 * QueueWorker} does so itself for its methods.
 */
final class NativeHints implements RuntimeHintsRegistrar {
  private static final List<String> READ_BY_FIELD =
      List.of(
          ConnectionChoice.InjectionPoint.class.getName(),
          "redis.clients.jedis.CommandObjects",
          "redis.clients.jedis.Connection",
          "redis.clients.jedis.UnifiedJedis",
          "redis.clients.jedis.providers.SentineledConnectionProvider",
          "org.springframework.data.redis.connection.jedis.JedisConnectionFactory",
          "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory");

  @Override
  public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
    hints.resources().registerPattern("io/github/delayqueue/**/*.lua");
    BindableRuntimeHintsRegistrar.forTypes(QueueProperties.class).registerHints(hints);
    hints
        .reflection()
        .registerType(TypedQueues.Current.class, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
    for (String type : READ_BY_FIELD) {
      try {
        List.of(ClassUtils.forName(type, loader).getDeclaredFields())
            .forEach(hints.reflection()::registerField);
      } catch (ClassNotFoundException | LinkageError absent) {
        // Spring Data Redis and Lettuce are optional.
      }
    }
  }
}
