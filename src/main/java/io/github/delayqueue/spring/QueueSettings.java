package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.Worker;
import io.github.delayqueue.spring.QueueProperties.Repeat;
import io.github.delayqueue.spring.QueueProperties.ReplicaAcks;
import io.github.delayqueue.spring.QueueProperties.WorkerProperties;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;
import redis.clients.jedis.UnifiedJedis;

/** Gives the properties of one queue to the builders of the queue and of its worker. */
final class QueueSettings {
  private final String beanName;
  private final PropertyGroup group;
  private final QueueProperties properties;
  private final BeanFactory beans;

  QueueSettings(DeclaredQueue declared, Environment environment, BeanFactory beans) {
    beanName = declared.name();
    group = new PropertyGroup(declared.prefix());
    properties = declared.bind(environment);
    this.beans = beans;
  }

  DelayQueue build(UnifiedJedis redis) {
    String name = StringUtils.hasLength(properties.name()) ? properties.name() : beanName;
    DelayQueue.Builder queue = group.check("name", name, () -> DelayQueue.builder(redis, name));
    if (Objects.equals(properties.counters(), true)) {
      queue.counters();
    }
    group.set("group-by", properties.groupBy(), text -> queue.groupBy(oneCharacter(text)));
    group.set(
        "max-in-flight-per-group", properties.maxInFlightPerGroup(), queue::maxInFlightPerGroup);
    group.set("rate-limit-per-group", properties.rateLimitPerGroup(), queue::rateLimitPerGroup);
    group.set("delay", properties.delay(), queue::delay);
    group.set("offset", properties.offset(), queue::offset);
    group.set("spread", properties.spread(), queue::spread);
    group.set("on-repeat", repeatPolicy(), queue::onRepeat);
    group.set("remember-versions", properties.rememberVersions(), queue::rememberVersions);
    group.set(
        "max-payload-bytes",
        properties.maxPayloadBytes(),
        size -> queue.maxPayloadBytes(bytesOf(size)));
    group.set("write-batch-size", properties.writeBatchSize(), queue::writeBatchSize);
    group.set("merge-window", properties.mergeWindow(), queue::mergeWindow);
    group.set("batch-size", properties.batchSize(), queue::batchSize);
    group.set("linger", properties.linger(), queue::linger);
    group.set("rate-limit", properties.rateLimit(), queue::rateLimit);
    group.set("max-poll-interval", properties.maxPollInterval(), queue::maxPollInterval);
    group.set("wake-up-hints", properties.wakeUpHints(), queue::wakeUpHints);
    group.set("report-workers", properties.reportWorkers(), queue::reportWorkers);
    group.set("keep-history", properties.keepHistory(), queue::keepHistory);
    group.set("lock-key", properties.lockKey(), queue::lockKey);
    group.set("lock-timeout", properties.lockTimeout(), queue::lockTimeout);
    group.set("lock-retry-interval", properties.lockRetryInterval(), queue::lockRetryInterval);
    group.set("lease-time", properties.leaseTime(), queue::leaseTime);
    group.set(
        "retry",
        properties.retry(),
        retry -> queue.retry(RetrySettings.policyOf(retry, group.below("retry"))));
    group.set("max-dead-letters", properties.maxDeadLetters(), queue::maxDeadLetters);
    group.set("max-dead-letter-age", properties.maxDeadLetterAge(), queue::maxDeadLetterAge);
    group.set("shards", properties.shards(), queue::shards);
    group.set("replica-acks", properties.replicaAcks(), acks -> setReplicaAcks(queue, acks));
    group.set(
        "clock", properties.clock(), bean -> queue.clock(beans.getBean(bean, InstantSource.class)));
    DelayQueue built = buildOrExplain(queue);
    // This worker never starts. It checks the values also in a process that has no handler.
    setLimits(built.taskWorker(task -> {}));
    return built;
  }

  private DelayQueue buildOrExplain(DelayQueue.Builder queue) {
    try {
      return queue.build();
    } catch (IllegalArgumentException e) {
      throw new IllegalStateException(
          "The properties under " + group.prefix() + " are invalid: " + e.getMessage(), e);
    }
  }

  boolean isWorkerEnabled() {
    return properties.worker() == null || !Objects.equals(properties.worker().enabled(), false);
  }

  Optional<Duration> maxHandlingTime() {
    return Optional.ofNullable(properties.worker()).map(WorkerProperties::maxHandlingTime);
  }

  private void setLimits(Worker.Builder worker) {
    WorkerProperties given = properties.worker();
    if (given != null) {
      PropertyGroup below = group.below("worker");
      below.set("threads", given.threads(), worker::threads);
      below.set("max-handling-time", given.maxHandlingTime(), worker::maxHandlingTime);
    }
  }

  void configure(Worker.Builder worker) {
    setLimits(worker);
    WorkerProperties given = properties.worker();
    if (given != null) {
      PropertyGroup below = group.below("worker");
      below.set(
          "thread-factory",
          given.threadFactory(),
          bean -> worker.threadFactory(beans.getBean(bean, ThreadFactory.class)));
      below.set("recur", given.recur(), bean -> worker.recur(nextRunOf(bean)));
    }
  }

  private @Nullable RepeatPolicy repeatPolicy() {
    Repeat repeat = properties.onRepeat();
    Duration longestWait = properties.longestWait();
    if (longestWait != null) {
      if (repeat != Repeat.RESTART_DELAY) {
        throw group.invalid("longest-wait", longestWait, "it needs on-repeat=restart-delay");
      }
      return group.check("longest-wait", longestWait, () -> RepeatPolicy.restartDelay(longestWait));
    }
    if (repeat == null) {
      return null;
    }
    return switch (repeat) {
      case KEEP_FIRST -> RepeatPolicy.keepFirst();
      case KEEP_EARLIEST -> RepeatPolicy.keepEarliest();
      case RESTART_DELAY -> RepeatPolicy.restartDelay();
    };
  }

  private void setReplicaAcks(DelayQueue.Builder queue, ReplicaAcks acks) {
    PropertyGroup below = group.below("replica-acks");
    Integer replicas = acks.replicas();
    Duration timeout = acks.timeout();
    if (replicas == null) {
      throw below.invalid("timeout", timeout, "it needs replica-acks.replicas");
    } else if (timeout == null) {
      throw below.invalid("replicas", replicas, "it needs replica-acks.timeout");
    }
    // One at a time, so that an error names the one at fault.
    below.set("replicas", replicas, count -> queue.replicaAcks(count, Duration.ofSeconds(1)));
    below.set("timeout", timeout, time -> queue.replicaAcks(replicas, time));
  }

  private static char oneCharacter(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("it must be one character");
    }
    return text.charAt(0);
  }

  private static int bytesOf(DataSize size) {
    if (size.toBytes() != (int) size.toBytes()) {
      throw new IllegalArgumentException("it must be from 0 to 64MB");
    }
    return (int) size.toBytes();
  }

  @SuppressWarnings("unchecked") // Spring has compared the bean's type arguments.
  private Function<Message, Optional<Instant>> nextRunOf(String bean) {
    Function<?, ?> next = beans.getBean(bean, Function.class);
    ResolvableType wanted =
        ResolvableType.forClassWithGenerics(
            Function.class,
            ResolvableType.forClass(Message.class),
            ResolvableType.forClassWithGenerics(Optional.class, Instant.class));
    if (!beans.isTypeMatch(bean, wanted)) {
      throw new IllegalArgumentException("the bean must be a Function<Message, Optional<Instant>>");
    }
    return (Function<Message, Optional<Instant>>) next;
  }
}
