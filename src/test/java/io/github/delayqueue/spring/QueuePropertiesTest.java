package io.github.delayqueue.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.Worker;
import io.github.delayqueue.micrometer.DelayQueueMetrics;
import io.github.delayqueue.spring.QueueProperties.WorkerProperties;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** Properties become queues, and a bad one stops the start. */
class QueuePropertiesTest extends SpringCase {
  @Test
  void everyBuilderSettingHasAPropertyInTheManual() throws IOException {
    assertThat(namesIn(QueueProperties.class)).containsAll(settingsOf(DelayQueue.Builder.class));
    assertThat(namesIn(WorkerProperties.class)).containsAll(settingsOf(Worker.Builder.class));
    assertThat(Files.readString(Path.of("docs/spring.md")))
        .contains(propertiesIn(QueueProperties.class, "").map(it -> "`" + it + "`").toList());
  }

  @Test
  void everyPropertyReachesItsSetting() {
    DelayQueue bound =
        startFleet(
            fleet(
                "delay=5m offset=-2s spread=3s on-repeat=restart-delay longest-wait=1h"
                    + " remember-versions=2d max-payload-bytes=2KB write-batch-size=7 batch-size=8"
                    + " linger=9ms rate-limit=10 max-poll-interval=11s wake-up-hints=false"
                    + " report-workers=false keep-history=false"
                    + " lock-key=mine lock-timeout=12s lock-retry-interval=13 lease-time=PT14S"
                    + " max-dead-letters=15 max-dead-letter-age=16d shards=1"
                    + " replica-acks.replicas=2 replica-acks.timeout=17ms"));
    assertSameSettings(
        bound,
        builder()
            .delay(Duration.ofMinutes(5))
            .offset(Duration.ofSeconds(-2))
            .spread(Duration.ofSeconds(3))
            .onRepeat(RepeatPolicy.restartDelay(HOUR))
            .rememberVersions(Duration.ofDays(2))
            .maxPayloadBytes(2048)
            .writeBatchSize(7)
            .batchSize(8)
            .linger(Duration.ofMillis(9))
            .rateLimit(10)
            .maxPollInterval(Duration.ofSeconds(11))
            .wakeUpHints(false)
            .reportWorkers(false)
            .keepHistory(false)
            .lockKey("mine")
            .lockTimeout(Duration.ofSeconds(12))
            .lockRetryInterval(Duration.ofMillis(13))
            .leaseTime(Duration.ofSeconds(14))
            .maxDeadLetters(15)
            .maxDeadLetterAge(Duration.ofDays(16))
            .replicaAcks(2, Duration.ofMillis(17)));
  }

  static Stream<Arguments> policies() {
    return Stream.of(
        Arguments.of("retry.circuit-breaker=true", RetryPolicy.defaults()),
        Arguments.of("retry.max-attempts=3", RetryPolicy.defaults().withMaxAttempts(3)),
        Arguments.of(
            "retry.max-attempts=Unlimited", RetryPolicy.defaults().withUnlimitedAttempts()),
        Arguments.of(
            "retry.fixed-backoff=1s retry.circuit-breaker=false", RetryPolicy.fixed(SECOND)),
        Arguments.of("retry.steps=1s,1h", RetryPolicy.steps(SECOND, HOUR).withCircuitBreaker()),
        Arguments.of(
            "retry.steps[0]=1s retry.steps[1]=1h",
            RetryPolicy.steps(SECOND, HOUR).withCircuitBreaker()),
        Arguments.of(
            "retry.initial-backoff=1m retry.max-backoff=1h",
            RetryPolicy.exponential(MINUTE, HOUR).withCircuitBreaker()));
  }

  @ParameterizedTest
  @MethodSource("policies")
  void retryPropertiesChangeTheDefaultPolicy(String properties, RetryPolicy policy) {
    assertSameSettings(startFleet(fleet(properties)), builder().delay(NOW).retry(policy));
  }

  @Test
  void relaxedSpellingsAndEmptyValuesAreAccepted() {
    assertSameSettings(
        startFleet(
            fleet(
                "batchSize=8 lease_time=1m onRepeat=keepEarliest shards=4 rate-limit= lock-key= clock= worker= retry=")),
        builder()
            .delay(NOW)
            .batchSize(8)
            .leaseTime(MINUTE)
            .onRepeat(RepeatPolicy.keepEarliest())
            .shards(4));
  }

  @Test
  void theClockPropertyNamesABeanThatATestSteps() {
    context.registerBean("testTime", InstantSource.class, () -> testTime);
    DelayQueue queue = startFleet(fleet("delay=5m clock=testTime"));
    queue.add("a");
    assertThat(queue.pollBatch()).isEmpty();
    clock.addAndGet(Duration.ofMinutes(5).toMillis());
    assertThat(queue.pollBatch().ids()).containsExactly("a");
  }

  @Test
  void eachNameGivesABeanAndAKeySpeltAsWritten() {
    startWithClient(
        "delay-queue.queues.order-timeouts.delay=1m",
        "delay-queue.queues.sendMail.delay=1m",
        "delay-queue.queues[{eu}:fleet.v2].delay=1m",
        "delay-queue.queues.plain=");
    assertThat(context.getBeansOfType(DelayQueue.class))
        .containsOnlyKeys("order-timeouts", "sendMail", "{eu}:fleet.v2", "plain")
        .allSatisfy((bean, queue) -> assertThat(queue.name()).isEqualTo(bean));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELAYQUEUE_QUEUES_ORDERTIMEOUTS_RETRY_MAXATTEMPTS",
        "DELAY_QUEUE_QUEUES_ORDER_TIMEOUTS_RETRY_MAX_ATTEMPTS"
      })
  void aVariableOverridesASettingAndMakesNoSecondQueue(String variable) {
    properties("delay-queue.queues.order-timeouts.delay=1m");
    variables(variable + "=3");
    startWithClient();
    assertSameSettings(
        context.getBean(DelayQueue.class),
        builder().delay(MINUTE).retry(RetryPolicy.defaults().withMaxAttempts(3)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DELAYQUEUE_QUEUES_FLEET_BATCHSIZE", "DELAY_QUEUE_QUEUES_FLEET_BATCH_SIZE"})
  void aVariableAloneDeclaresAQueue(String variable) {
    variables(variable + "=3");
    startWithClient();
    assertSameSettings(context.getBean("fleet", DelayQueue.class), builder().batchSize(3));
  }

  @ParameterizedTest
  @CsvSource({
    "DELAYQUEUE_QUEUES_FLEET_DEALY, fleet.dealy",
    "DELAY_QUEUE_QUEUES_FLEET_DEALY, DELAY_QUEUE_QUEUES_FLEET_DEALY"
  })
  void aMisspeltVariableStopsTheStart(String variable, String named) {
    variables(variable + "=3");
    assertThat(failureOf(this::startWithClient)).contains("Unknown property", named);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dealy=5m                            | fleet.dealy                 | clock, counters, delay
          worker.thread=2                     | fleet.worker.thread         | worker.threads
          worker.threads=0                    | fleet.worker.threads        | from 1 to 10000
          delay=soon                          | fleet.delay                 | soon
          delay=-1s                           | fleet.delay                 | must be from 0 ms
          batch-size=1001                     | fleet.batch-size            | from 1 to 1000
          max-payload-bytes=5GB               | fleet.max-payload-bytes     | 64MB
          on-repeat=keep-last                 | fleet.on-repeat             | keep-last
          longest-wait=1m                     | fleet.longest-wait          | restart-delay
          retry=5                             | fleet.retry                 | Failed to bind
          retry.max-attempts=many             | fleet.retry.max-attempts    | unlimited
          retry.max-backoff=1ms               | fleet.retry.max-backoff     | at least initial
          retry.initial-backoff=0             | fleet.retry.initial-backoff | from 1 ms
          retry.steps=1s retry.max-backoff=1m | fleet.retry.steps           | cannot be combined
          retry.steps=1s,,2s                  | fleet.retry.steps           | empty
          replica-acks.replicas=1             | fleet.replica-acks.replicas | replica-acks.timeout
          clock=missing                       | fleet.clock                 | No bean named
          shards=2 lock-key=mine              | queues.fleet                | lockKey needs shards(1)
          """)
  void aBadPropertyStopsTheStartAndIsNamed(String properties, String named, String reason) {
    assertThat(failureOf(() -> startFleet(fleet(properties)))).contains(named, reason);
  }

  @Test
  void aNameThatSpringWouldShortenIsRefused() {
    assertThat(failureOf(() -> startWithClient("delay-queue.queues.fleet:eu.delay=1m")))
        .contains("delay-queue.queues[fleet:eu]");
  }

  @Test
  void twoSpellingsOfOneNameAreRefused() {
    assertThat(
            failureOf(
                () ->
                    startWithClient(
                        "delay-queue.queues.send-mail.delay=1m",
                        "delay-queue.queues.sendMail.linger=1s")))
        .contains("send-mail", "sendMail");
  }

  @Test
  void aQueueNeverReplacesABeanOfTheApplication() {
    context.registerBean("fleet", String.class, () -> "mine");
    assertThat(failureOf(this::startFleet)).contains("already has one");
  }

  @Test
  void withNoQueuePropertyNothingIsMadeAndNoRedisIsNeeded() {
    start("delay-queue.delay=an application's own property");
    assertThat(context.getBeanNamesForType(DelayQueue.class)).isEmpty();
    assertThat(context.getBeanNamesForType(QueueFactory.class)).isEmpty();
    assertThat(context.getBean(WorkerLifecycle.class).isRunning()).isFalse();
  }

  @Test
  void theMetadataNamesTheRecordThatIsBound() throws IOException {
    Path file = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    JsonObject queues =
        JsonParser.parseString(Files.readString(file, UTF_8))
            .getAsJsonObject()
            .getAsJsonArray("properties")
            .get(0)
            .getAsJsonObject();
    assertThat(queues.get("name").getAsString()).isEqualTo("delay-queue.queues");
    assertThat(queues.get("type").getAsString())
        .isEqualTo("java.util.Map<java.lang.String," + QueueProperties.class.getName() + ">");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void metersAreBoundOnceWhetherOrNotTheApplicationBindsThemToo(boolean bindsToo) {
    MeterRegistry registry = new SimpleMeterRegistry();
    context.registerBean(MeterRegistry.class, () -> registry);
    if (bindsToo) {
      context.registerBean(
          SmartInitializingSingleton.class,
          () -> () -> new DelayQueueMetrics(context.getBean(DelayQueue.class)).bindTo(registry));
    }
    startFleet().add("a");
    assertThat(registry.get("delayqueue.added").tag("queue", name).counter().count()).isEqualTo(1);
  }

  private static String[] fleet(String properties) {
    return Pattern.compile(" +")
        .splitAsStream(properties)
        .map(FLEET::concat)
        .toArray(String[]::new);
  }

  private void assertSameSettings(DelayQueue bound, DelayQueue.Builder expected) {
    assertThat(settingsIn(bound)).usingRecursiveComparison().isEqualTo(settingsIn(open(expected)));
  }

  private static Object settingsIn(DelayQueue queue) {
    return new DirectFieldAccessor(queue).getPropertyValue("parts.settings");
  }

  private static List<String> settingsOf(Class<?> builder) {
    return Stream.of(builder.getMethods())
        .filter(method -> method.getReturnType() == builder)
        .map(Method::getName)
        .toList();
  }

  private static List<String> namesIn(Class<?> record) {
    return Stream.of(record.getRecordComponents()).map(RecordComponent::getName).toList();
  }

  private static Stream<String> propertiesIn(Class<?> record, String prefix) {
    return Stream.of(record.getRecordComponents())
        .flatMap(
            part -> {
              String name = prefix + DataObjectPropertyName.toDashedForm(part.getName());
              return part.getType().isRecord()
                  ? propertiesIn(part.getType(), name + ".")
                  : Stream.of(name);
            });
  }
}
