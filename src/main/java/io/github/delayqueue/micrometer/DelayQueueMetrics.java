package io.github.delayqueue.micrometer;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.QueueStats;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Publishes a queue's meters. Their names begin with {@code delayqueue.}, and their tag {@code
 * queue} holds the queue's name. This class is thread-safe.
 *
 * <pre>{@code
 * new DelayQueueMetrics(queue).bindTo(registry);
 * }</pre>
 *
 * <p>The counters, the timers, the batch size, and the gauges of the circuit breaker and the merge
 * window cover this queue object. The other gauges cover the whole queue. They share one {@link
 * DelayQueue#stats} call, whose result is cached for one second. They report NaN while Redis is
 * down, and after the queue is closed.
 */
public final class DelayQueueMetrics implements MeterBinder {
  private final DelayQueue queue;
  private final String queueName;
  private final Tags tags;
  private final RecentStats stats;
  private final Set<MeterRegistry> bound = ConcurrentHashMap.newKeySet();

  /**
   * Creates a binder. It does no I/O.
   *
   * @param queue the queue to measure
   */
  public DelayQueueMetrics(DelayQueue queue) {
    this.queue = Objects.requireNonNull(queue, "queue must not be null");
    // A mock has no name.
    queueName = Objects.requireNonNullElse(queue.name(), "");
    tags = Tags.of("queue", queueName);
    stats = new RecentStats(queue);
  }

  /**
   * Registers the meters, which count from now on. A second call with the same registry does
   * nothing, and neither does a call for a queue that is a mock.
   *
   * @param registry the registry that gets the meters
   */
  @Override
  public void bindTo(MeterRegistry registry) {
    if (!bound.add(Objects.requireNonNull(registry, "registry must not be null"))
        || queueName.isEmpty()) {
      return;
    }
    queue.addListener(new EventMeters(registry, tags));
    gauge(registry, "delayqueue.pending", "Pending ids, due or not", QueueStats::pending);
    gauge(registry, "delayqueue.due", "Pending ids whose time has come", QueueStats::due);
    gauge(registry, "delayqueue.in.flight", "Ids under a lease", QueueStats::inFlight);
    gauge(registry, "delayqueue.dead", "Dead letters", QueueStats::dead);
    gauge(registry, "delayqueue.paused", "1 while paused, else 0", s -> s.isPaused() ? 1 : 0);
    timeGauge(
        registry,
        "delayqueue.overdue",
        "How long the oldest due id has been due",
        QueueStats::overdue);
    timeGauge(
        registry,
        "delayqueue.failing",
        "For how long every attempt has failed",
        QueueStats::failingFor);
    timeGauge(
        registry,
        "delayqueue.in.flight.age",
        "The age of the oldest id in flight",
        QueueStats::oldestInFlight);
    register(
        registry,
        "delayqueue.circuit.open",
        "1 while a worker's circuit breaker is open, else 0",
        () -> queue.isCircuitOpen() ? 1 : 0);
    register(
        registry,
        "delayqueue.in.merge.window",
        "Ids that wait in the merge window",
        queue::sizeInMergeWindow);
  }

  private void timeGauge(
      MeterRegistry registry,
      String name,
      String description,
      Function<QueueStats, Duration> value) {
    TimeGauge.builder(
            name, () -> stats.read(s -> (double) value.apply(s).toMillis()), TimeUnit.MILLISECONDS)
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private void gauge(
      MeterRegistry registry, String name, String description, ToDoubleFunction<QueueStats> value) {
    register(registry, name, description, () -> stats.read(value));
  }

  private void register(
      MeterRegistry registry, String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).tags(tags).register(registry);
  }
}
