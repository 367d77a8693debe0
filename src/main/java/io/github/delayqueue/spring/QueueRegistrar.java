package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import java.util.Set;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/** Defines a bean for each queue that the properties declare, and none if they declare no queue. */
final class QueueRegistrar implements ImportBeanDefinitionRegistrar {
  private static final String FACTORY = "delayQueueFactory";
  private static final String METERS = "delayQueueMeters";
  private static final String HEALTH = "delayQueueHealthIndicator";

  private final Environment environment;
  private final ClassLoader loader;

  QueueRegistrar(Environment environment, ClassLoader loader) {
    this.environment = environment;
    this.loader = loader;
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata unused, BeanDefinitionRegistry registry) {
    Set<String> names = DeclaredQueues.in(environment).keySet();
    if (names.isEmpty()) {
      return;
    }
    registry.registerBeanDefinition(FACTORY, new RootBeanDefinition(QueueFactory.class));
    for (String name : names) {
      if (registry.isBeanNameInUse(name)) {
        throw new IllegalStateException(
            "The properties under delay-queue.queues.%s define a bean named '%s', but the application already has one. Rename one of them; the queue's property 'name' keeps its key in Redis"
                .formatted(name, name));
      }
      registry.registerBeanDefinition(name, queue(name));
    }
    if (ClassUtils.isPresent("io.micrometer.core.instrument.MeterRegistry", loader)) {
      registry.registerBeanDefinition(METERS, new RootBeanDefinition(QueueMeters.class));
    }
    if (isHealthEnabled() && !registry.isBeanNameInUse(HEALTH)) {
      registerHealth(registry);
    }
  }

  /** These are the switches of Boot's own indicators. */
  private boolean isHealthEnabled() {
    Binder binder = Binder.get(environment);
    return binder
        .bind("management.health.delayqueue.enabled", Boolean.class)
        .orElseGet(
            () ->
                binder
                    .bind("management.health.defaults.enabled", Boolean.class)
                    .orElseGet(() -> true));
  }

  private void registerHealth(BeanDefinitionRegistry registry) {
    if (ClassUtils.isPresent("org.springframework.boot.health.contributor.Health", loader)) {
      registry.registerBeanDefinition(HEALTH, new RootBeanDefinition(QueueHealth.OnBoot4.class));
    } else if (ClassUtils.isPresent("org.springframework.boot.actuate.health.Health", loader)) {
      registry.registerBeanDefinition(HEALTH, new RootBeanDefinition(QueueHealth.OnBoot3.class));
    }
  }

  private static RootBeanDefinition queue(String name) {
    RootBeanDefinition queue = new RootBeanDefinition();
    queue.setTargetType(DelayQueue.class);
    queue.setFactoryBeanName(FACTORY);
    queue.setFactoryMethodName("create");
    queue.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
    queue.setDestroyMethodName("close");
    // The factory owns the client, which must outlive the queue.
    queue.setDependsOn(FACTORY);
    // A bad property stops the start even where beans are lazy by default.
    queue.setLazyInit(false);
    return queue;
  }
}
