package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.QueueStats;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.core.env.Environment;

/**
 * The health of the declared queues. Boot 3.5 and Boot 4 each have an indicator type of their own.
 */
final class QueueHealth {
  private static final String MAX_OVERDUE = "delay-queue.health.max-overdue";

  private final BeanFactory beans;
  private final Set<String> queues;
  private final Duration maxOverdue;

  private QueueHealth(BeanFactory beans, Environment environment) {
    this.beans = beans;
    queues = DeclaredQueues.in(environment).keySet();
    maxOverdue =
        Binder.get(environment)
            .bind(MAX_OVERDUE, Duration.class)
            .orElseGet(() -> Duration.ofMillis(Long.MAX_VALUE));
  }

  /** Puts the details of each queue under its bean's name, and returns the worst status. */
  private String check(Map<String, Object> details) {
    boolean allAreUp = true;
    boolean isReachable = true;
    for (String name : queues) {
      DelayQueue queue = beans.getBean(name, DelayQueue.class);
      // A mock has no name.
      if (queue.name() != null) {
        Map<String, Object> own = new LinkedHashMap<>();
        boolean isUp = false;
        try {
          // Each try takes a second or more, so a probe of many queues would time out.
          isUp = isReachable && read(queue.stats(), own);
        } catch (DelayQueueException | IllegalStateException downOrClosed) {
          own.put("error", String.valueOf(downOrClosed.getMessage()));
          isReachable = !(downOrClosed instanceof DelayQueueException ours && ours.isTransient());
        }
        own.put("status", statusOf(isUp));
        own.put("worker", beans.getBean(WorkerLifecycle.class).stateOf(name));
        own.put("circuitOpen", queue.isCircuitOpen());
        details.put(name, own);
        allAreUp &= isUp;
      }
    }
    return statusOf(allAreUp);
  }

  private static String statusOf(boolean isUp) {
    return isUp ? "UP" : "DOWN";
  }

  /** Leaves out the handler's last error, which may quote a payload. */
  private boolean read(QueueStats stats, Map<String, Object> details) {
    details.put("pending", stats.pending());
    details.put("due", stats.due());
    details.put("inFlight", stats.inFlight());
    details.put("dead", stats.dead());
    details.put("overdueSeconds", stats.overdue().toSeconds());
    details.put("failingSeconds", stats.failingFor().toSeconds());
    details.put("paused", stats.isPaused());
    return stats.isPaused() || stats.overdue().compareTo(maxOverdue) <= 0;
  }

  static final class OnBoot4 implements HealthIndicator {
    private final QueueHealth queues;

    OnBoot4(BeanFactory beans, Environment environment) {
      queues = new QueueHealth(beans, environment);
    }

    @Override
    public Health health() {
      Map<String, Object> details = new LinkedHashMap<>();
      return Health.status(queues.check(details)).withDetails(details).build();
    }
  }

  static final class OnBoot3 implements org.springframework.boot.actuate.health.HealthIndicator {
    private final QueueHealth queues;

    OnBoot3(BeanFactory beans, Environment environment) {
      queues = new QueueHealth(beans, environment);
    }

    @Override
    public org.springframework.boot.actuate.health.Health health() {
      Map<String, Object> details = new LinkedHashMap<>();
      return org.springframework.boot.actuate.health.Health.status(queues.check(details))
          .withDetails(details)
          .build();
    }
  }
}
