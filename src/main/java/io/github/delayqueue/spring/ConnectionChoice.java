package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import redis.clients.jedis.UnifiedJedis;

/**
 * Chooses the client, or else the connection factory, that Spring would inject without a qualifier.
 *
 * <p>Version 0.2.0 looked the bean up by its type, which also finds beans that are not for
 * injection. Where that gives another bean, ids may be left on another server.
 */
final class ConnectionChoice {
  private static final Logger LOG = LoggerFactory.getLogger(DelayQueue.class);
  private static final String FACTORY =
      "org.springframework.data.redis.connection.RedisConnectionFactory";

  private final ConfigurableListableBeanFactory beans;
  private final List<Class<?>> types = new ArrayList<>(List.of(UnifiedJedis.class));

  private ConnectionChoice(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    if (ClassUtils.isPresent(FACTORY, beans.getBeanClassLoader())) {
      types.add(ClassUtils.resolveClassName(FACTORY, beans.getBeanClassLoader()));
    }
  }

  static NamedBeanHolder<?> forQueue(String queue, ConfigurableListableBeanFactory beans) {
    ConnectionChoice choice = new ConnectionChoice(beans);
    NamedBeanHolder<?> injected = choice.byInjection();
    if (injected == null) {
      // An application that started on 0.2.0 still starts.
      NamedBeanHolder<?> found = choice.byType(queue);
      LOG.warn(
          "The queue '{}' uses the bean '{}', which Spring would not inject without a qualifier. Make the Redis that it should use a primary bean and a default candidate",
          queue,
          found.getBeanName());
      return found;
    }
    choice
        .formerName(queue)
        .filter(former -> !former.equals(injected.getBeanName()))
        .ifPresent(
            former ->
                LOG.warn(
                    "The queue '{}' uses the bean '{}'. Version 0.2.0 used the bean '{}', which Spring does not inject here. If that is another Redis and holds ids of this queue, bring them over as docs/upgrading.md describes",
                    queue,
                    injected.getBeanName(),
                    former));
    return injected;
  }

  /** Returns null if Spring would inject nothing, or could not decide. */
  private @Nullable NamedBeanHolder<?> byInjection() {
    for (Class<?> type : types) {
      Set<String> names = new HashSet<>();
      try {
        Object bean = beans.resolveDependency(new InjectionPoint(type), null, names, null);
        if (bean != null) {
          return new NamedBeanHolder<>(names.iterator().next(), bean);
        }
      } catch (NoUniqueBeanDefinitionException undecided) {
        return null;
      }
    }
    return null;
  }

  private NamedBeanHolder<?> byType(String queue) {
    for (Class<?> type : types) {
      if (BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type).length > 0) {
        return beans.resolveNamedBean(type);
      }
    }
    throw new IllegalStateException(
        "The queue '%s' has no connection to Redis. Define a UnifiedJedis bean, or add spring-boot-starter-data-redis and set spring.data.redis.*"
            .formatted(queue));
  }

  private Optional<String> formerName(String queue) {
    try {
      return Optional.of(byType(queue).getBeanName());
    } catch (BeansException didNotStart) {
      return Optional.empty();
    }
  }

  /** An optional dependency with no name and no qualifier. Spring needs some field to make one. */
  static final class InjectionPoint extends DependencyDescriptor {
    private static final long serialVersionUID = 1L;

    private final Class<?> wanted;

    InjectionPoint(Class<?> wanted) {
      super(
          Objects.requireNonNull(ReflectionUtils.findField(InjectionPoint.class, "wanted")), false);
      this.wanted = wanted;
    }

    @Override
    public Class<?> getDependencyType() {
      return wanted;
    }

    @Override
    public ResolvableType getResolvableType() {
      return ResolvableType.forClass(wanted);
    }

    @Override
    public @Nullable String getDependencyName() {
      return null;
    }

    @Override
    public DependencyDescriptor forFallbackMatch() {
      return this;
    }
  }
}
