package io.github.delayqueue.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ByteArrayResource;

/** Properties make counter queues and grouped queues, and what those refuse stops the start. */
class QueueKindsTest extends SpringCase {
  static class Batches {
    final List<Message> seen = new CopyOnWriteArrayList<>();

    @QueueWorker("fleet")
    void write(Batch batch) throws IOException {
      seen.addAll(batch.messages());
      if (seen.size() == 1) {
        throw new IOException("after the commit");
      }
    }
  }

  static class Tasks {
    final List<String> seen = new CopyOnWriteArrayList<>();

    @QueueWorker("fleet")
    void run(Message task) {
      seen.add(task.id());
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Schedule {
    @Bean
    Function<Message, Optional<Instant>> nextRun() {
      return message -> Optional.empty();
    }
  }

  @Test
  void theMethodOfACounterQueueGetsTheSameSumAndSequenceAtEachAttempt() {
    context.registerBean(Batches.class);
    DelayQueue queue = startFleet(FLEET + "counters=true", FLEET + "retry.fixed-backoff=1ms");
    queue.addAll(List.of(Item.of("a").increment("views", 1), Item.of("a").increment("views", 2)));

    awaitEmpty(queue);
    List<Message> seen = context.getBean(Batches.class).seen;
    assertThat(seen)
        .extracting(Message::increments)
        .containsExactly(Map.of("views", 3L), Map.of("views", 3L));
    assertThat(seen.get(1).sequence()).isPositive().isEqualTo(seen.get(0).sequence());
  }

  @Test
  void countersCanBeSetToFalse() {
    DelayQueue queue = startFleet(FLEET + "counters=false");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.add(Item.of("a").increment("views", 1)));
  }

  @Test
  void theGroupsOfAQueueInYamlTakeTurns() throws IOException {
    String yaml =
        """
        delay-queue:
          queues:
            fleet:
              group-by: ":"
        """;
    new YamlPropertySourceLoader()
        .load("yaml", new ByteArrayResource(yaml.getBytes(UTF_8)))
        .forEach(context.getEnvironment().getPropertySources()::addLast);
    open(realTime().groupBy(':')).addBatch(List.of("big:1", "big:2", "big:3", "small:1"));
    context.registerBean(Tasks.class);

    awaitEmpty(startFleet());
    assertThat(context.getBean(Tasks.class).seen)
        .containsExactly("big:1", "small:1", "big:2", "big:3");
  }

  @Test
  void maxInFlightPerGroupHoldsAGroupUntilAnAck() throws Exception {
    DelayQueue queue = startFleet(FLEET + "group-by=/", FLEET + "max-in-flight-per-group=1");
    queue.addBatch(List.of("a/1", "a/2"));

    Lease first = claim(queue);
    assertThat(queue.claim(NOW)).isEmpty();
    first.ack();
    assertThat(claim(queue).batch().ids()).containsExactly("a/2");
  }

  @Test
  void rateLimitPerGroupHoldsAGroupUntilItsTime() throws Exception {
    context.registerBean("testTime", InstantSource.class, () -> testTime);
    DelayQueue queue =
        startFleet(
            FLEET + "group-by=:", FLEET + "rate-limit-per-group=1", FLEET + "clock=testTime");
    queue.addBatch(List.of("a:1", "a:2"));

    claim(queue).ack();
    assertThat(queue.claim(NOW)).isEmpty();
    advance(SECOND);
    assertThat(claim(queue).batch().ids()).containsExactly("a:2");
  }

  @Test
  void aBatchMethodOnAGroupedQueueStopsTheStartAndIsNamed() {
    context.registerBean(Batches.class);

    assertThat(failureOf(() -> startFleet(FLEET + "group-by=:")))
        .contains("Batches.write", "must take a Message", "grouped queue");
  }

  @Test
  void recurOnACounterQueueStopsTheStartAndIsNamed() {
    context.register(Tasks.class, Schedule.class);

    assertThat(failureOf(() -> startFleet(FLEET + "counters=true", FLEET + "worker.recur=nextRun")))
        .contains(FLEET + "worker.recur", "a counter queue refuses recur");
  }

  @ParameterizedTest
  @CsvSource({
    "group-by=::, delay=0, fleet.group-by, one character",
    "group-by=:, max-in-flight-per-group=0, fleet.max-in-flight-per-group, 0",
    "group-by=:, rate-limit-per-group=0, fleet.rate-limit-per-group, 0",
    "rate-limit-per-group=1, delay=0, queues.fleet, groupBy",
    "group-by=:, counters=true, queues.fleet, only one kind"
  })
  void aBadPropertyOrPairStopsTheStart(String one, String other, String place, String reason) {
    assertThat(failureOf(() -> startFleet(FLEET + one, FLEET + other))).contains(place, reason);
  }
}
