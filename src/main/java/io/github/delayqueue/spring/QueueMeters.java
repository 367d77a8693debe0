package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.micrometer.DelayQueueMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;

/**
 * Binds the meters of the declared queues. It starts before any worker, and after Boot has set up
 * the registries and bound the application's own binders.
 */
final class QueueMeters implements SmartLifecycle {
  private final BeanFactory beans;
  private final Set<String> queues;
  private volatile boolean running;

  QueueMeters(BeanFactory beans, Environment environment) {
    this.beans = beans;
    queues = DeclaredQueues.in(environment).keySet();
  }

  @Override
  public void start() {
    ObjectProvider<MeterRegistry> registries = beans.getBeanProvider(MeterRegistry.class);
    MeterRegistry primary = registries.getIfUnique();
    for (MeterRegistry registry : primary == null ? registries : List.of(primary)) {
      for (String name : queues) {
        DelayQueue queue = beans.getBean(name, DelayQueue.class);
        // A mock has no name, and a second binder would count everything twice.
        if (queue.name() != null
            && registry.find("delayqueue.pending").tag("queue", queue.name()).gauge() == null) {
          new DelayQueueMetrics(queue).bindTo(registry);
        }
      }
    }
    running = true;
  }

  @Override
  public void stop() {
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }
}
