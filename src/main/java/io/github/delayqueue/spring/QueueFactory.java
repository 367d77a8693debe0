package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.core.env.Environment;
import redis.clients.jedis.UnifiedJedis;

/** Makes the declared queues, which share one client. It closes the client if it made it. */
final class QueueFactory implements DisposableBean {
  private final ConfigurableListableBeanFactory beans;
  private final Environment environment;
  private final Map<String, DeclaredQueue> declared;
  private @Nullable UnifiedJedis ownClient;

  QueueFactory(ConfigurableListableBeanFactory beans, Environment environment) {
    this.beans = beans;
    this.environment = environment;
    declared = DeclaredQueues.in(environment);
  }

  /** Spring calls this for each definition that {@link QueueRegistrar} makes. */
  DelayQueue create(String name) {
    QueueSettings settings =
        new QueueSettings(Objects.requireNonNull(declared.get(name), name), environment, beans);
    return settings.build(clientFor(name));
  }

  private UnifiedJedis clientFor(String queue) {
    NamedBeanHolder<?> connection = ConnectionChoice.forQueue(queue, beans);
    if (connection.getBeanInstance() instanceof UnifiedJedis client) {
      // Spring then closes the queue first, while it can still send its last adds.
      beans.registerDependentBean(connection.getBeanName(), queue);
      return client;
    }
    return ownClient(connection.getBeanInstance());
  }

  private synchronized UnifiedJedis ownClient(Object connectionFactory) {
    if (ownClient == null) {
      ownClient = SpringDataConnection.clientLike(connectionFactory);
    }
    return ownClient;
  }

  @Override
  public synchronized void destroy() {
    if (ownClient != null) {
      ownClient.close();
    }
  }
}
