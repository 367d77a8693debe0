package io.github.delayqueue.spring;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;

/**
 * Creates a queue for each name under {@code delay-queue.queues}, and runs each {@link
 * QueueWorker}. Spring Boot finds this class automatically. You need to refer to it only to exclude
 * it, or to add it to a test slice.
 */
@AutoConfiguration
@Import(QueueRegistrar.class)
@ImportRuntimeHints(NativeHints.class)
public final class DelayQueueAutoConfiguration {
  DelayQueueAutoConfiguration() {}

  @Bean
  static WorkerFinder delayQueueWorkerFinder(ConfigurableListableBeanFactory beans) {
    return new WorkerFinder(beans);
  }

  @Bean
  static TypedQueues delayQueueTypedViews() {
    return new TypedQueues();
  }

  @Bean
  WorkerLifecycle delayQueueWorkers(
      ConfigurableListableBeanFactory beans, Environment environment, WorkerFinder finder) {
    return new WorkerLifecycle(beans, environment, finder);
  }
}
