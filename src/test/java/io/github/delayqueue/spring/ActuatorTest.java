package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.support.RedisProcess;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import redis.clients.jedis.UnifiedJedis;

/** The observations of handlers, and the health indicator. */
class ActuatorTest extends SpringCase {
  static class Tasks {
    final ObservationRegistry registry = ObservationRegistry.create();
    final List<Observation.Context> current = new CopyOnWriteArrayList<>();

    @QueueWorker("fleet")
    void run(Message task) throws IOException {
      current.add(registry.getCurrentObservation().getContext());
      switch (task.id()) {
        case "failed" -> throw new IOException("secret");
        case "snoozed" -> throw new SnoozeException(HOUR);
        default -> {}
      }
    }
  }

  private final Tasks tasks = new Tasks();
  private final List<Observation.Context> stopped = new CopyOnWriteArrayList<>();

  private DelayQueue startObserved(String... properties) {
    tasks
        .registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler<Observation.Context>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return true;
              }

              @Override
              public void onStop(Observation.Context context) {
                stopped.add(context);
              }
            });
    context.registerBean(ObservationRegistry.class, () -> tasks.registry);
    context.registerBean(Tasks.class, () -> tasks);
    properties(FLEET + "retry.fixed-backoff=1h");
    return startFleet(properties);
  }

  private Health health() {
    return context.getBean("delayQueueHealthIndicator", HealthIndicator.class).health();
  }

  @Test
  void eachCallRunsInAnObservationWhoseOnlyLowCardinalityTagIsTheQueue() {
    startObserved().addBatch(List.of("done", "failed", "snoozed"));
    eventually().until(() -> stopped.size() == 3);

    assertThat(stopped).isEqualTo(tasks.current);
    for (Observation.Context call : stopped) {
      assertThat(call.getName()).isEqualTo("delayqueue.handler");
      assertThat(call.getParentObservation()).isNull();
      assertThat(call.getLowCardinalityKeyValues()).containsExactly(KeyValue.of("queue", name));
    }
    assertThat(stopped)
        .map(call -> call.getHighCardinalityKeyValue("id").getValue() + " " + call.getError())
        .containsExactly("done null", "failed java.io.IOException: secret", "snoozed null");
  }

  @Test
  void theHealthShowsEachQueueAndItsWorkerButNoErrorOfAHandler() {
    DelayQueue queue = startObserved("delay-queue.queues.idle.name=idle-" + name);
    queue.add("failed");
    eventually().until(() -> queue.stats().lastError().isPresent());

    assertThat(health().getStatus()).isEqualTo(Status.UP);
    assertThat(health().toString()).doesNotContain("secret");
    assertThat(health().getDetails().get("fleet"))
        .asInstanceOf(MAP)
        .containsEntry("pending", 1L)
        .containsEntry("worker", "running")
        .containsEntry("circuitOpen", false);
    assertThat(health().getDetails().get("idle")).asInstanceOf(MAP).containsEntry("worker", "none");
    context.stop();
    assertThat(health().getDetails().get("fleet"))
        .asInstanceOf(MAP)
        .containsEntry("worker", "stopped");
  }

  @Test
  void aQueueThatIsBehindIsUp() {
    startFleet().add("a", Instant.EPOCH);
    assertThat(health().getStatus()).isEqualTo(Status.UP);
  }

  @Test
  void withALimitAQueueThatIsBehindIsDownUnlessItIsPaused() {
    DelayQueue queue = startFleet("delay-queue.health.max-overdue=10m");
    assertThat(health().getStatus()).isEqualTo(Status.UP);
    queue.add("a", Instant.EPOCH);
    assertThat(health().getStatus()).isEqualTo(Status.DOWN);
    queue.pause();
    assertThat(health().getStatus()).isEqualTo(Status.UP);
  }

  @Test
  void aQueueThatCannotBeReadIsDown() {
    RedisProcess server = closing(RedisProcess.start());
    context.registerBean(UnifiedJedis.class, () -> server.client());
    start(FLEET + "delay=0");
    server.kill();

    Health health = health();
    assertThat(health.getStatus()).isEqualTo(Status.DOWN);
    assertThat(health.getDetails().get("fleet")).asInstanceOf(MAP).containsKey("error");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delayqueue", "defaults"})
  void bootsSwitchesRemoveTheIndicator(String key) {
    startFleet("management.health." + key + ".enabled=false");
    assertThat(context.getBeanNamesForType(HealthIndicator.class)).isEmpty();
  }
}
