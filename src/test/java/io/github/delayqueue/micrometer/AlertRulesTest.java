package io.github.delayqueue.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.support.QueueCase;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A real queue exports the series that the alert rules read, with values that pass their
 * thresholds. The script {@code .ci/alerts} tests what the rules make of such values over time.
 */
class AlertRulesTest extends QueueCase {
  private static final Pattern THRESHOLD_RULE =
      Pattern.compile(
          "alert: (\\w+)\\s+expr: \\|\\s+.*max_over_time\\((delayqueue_\\w+)\\[.* > (\\d+)");
  private static final Duration TROUBLE = Duration.ofMinutes(6);

  private static String rules;

  @BeforeAll
  static void readRules() throws IOException {
    rules = Files.readString(Path.of("docs/alerts.yml"));
  }

  @Test
  void everyMetricInTheRulesIsExportedWithTheQueueLabel() {
    assertThat(metricsIn(rules)).isNotEmpty().isSubsetOf(scrape(queue()).keySet());
  }

  @Test
  void everyMetricInTheManualIsExportedWithTheQueueLabel() throws IOException {
    assertThat(metricsIn(Files.readString(Path.of("docs/metrics.md"))))
        .isNotEmpty()
        .isSubsetOf(scrape(queue()).keySet());
  }

  @Test
  void aHealthyQueuePassesNoThreshold() throws Exception {
    DelayQueue queue = queue();
    queue.add("later", HOUR);
    queue.add("a");
    claim(queue).retry(NOW);
    claim(queue).ack();
    advance(TROUBLE);

    assertThat(alertsAboveThreshold(queue)).isEmpty();
  }

  @Test
  void aQueueWithNoConsumerIsOverdue() {
    DelayQueue queue = queue();
    queue.add("a");
    advance(TROUBLE);

    assertThat(alertsAboveThreshold(queue)).containsExactly("DelayQueueOverdue");
  }

  @Test
  void aQueueWhoseWritesAllFailIsFailingAndNotOverdue() throws Exception {
    DelayQueue queue = queue();
    queue.addBatch(List.of("a", "b"));
    for (int second = 0; second < TROUBLE.toSeconds(); second += 10) {
      queue.claim(NOW).ifPresent(lease -> lease.retry(new IOException("The database is down")));
      advance(Duration.ofSeconds(10));
    }

    assertThat(alertsAboveThreshold(queue)).containsExactly("DelayQueueFailing");
  }

  @Test
  void oneFailureOnAnIdleQueueNeverCountsAsFailing() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");
    claim(queue).fail(new IOException("A bad row"));

    for (int second = 0; second < TROUBLE.toSeconds(); second += 10) {
      advance(Duration.ofSeconds(10));
      assertThat(queue.claim(NOW)).isEmpty();
      assertThat(alertsAboveThreshold(queue)).containsExactly("DelayQueueDeadLetters");
    }
  }

  @Test
  void aLeaseThatIsRenewedWithoutEndIsStuckAndNotOverdue() throws Exception {
    DelayQueue queue = queue();
    queue.add("stuck");
    Lease stuck = claim(queue);
    for (int second = 0; second < TROUBLE.toSeconds(); second += 10) {
      advance(Duration.ofSeconds(10));
      assertThat(stuck.extend(LEASE)).isTrue();
      queue.add("quick");
      claim(queue).ack();
    }

    assertThat(alertsAboveThreshold(queue)).containsExactly("DelayQueueHandlerStuck");
  }

  @Test
  void anExpiredLeaseThatNoConsumerReclaimsIsStuck() throws Exception {
    DelayQueue queue = queue();
    queue.add("a");
    claim(queue);
    advance(TROUBLE);

    assertThat(alertsAboveThreshold(queue)).containsExactly("DelayQueueHandlerStuck");
  }

  @Test
  void oneDeadLetterPassesItsThreshold() throws Exception {
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(NOW).withMaxAttempts(1)));
    queue.add("a");
    claim(queue).retry();

    assertThat(alertsAboveThreshold(queue)).containsExactly("DelayQueueDeadLetters");
  }

  @Test
  void aPausedQueueExportsOneAndAClosedQueueExportsNan() {
    DelayQueue queue = queue();
    queue.pause();
    assertThat(scrape(queue)).containsEntry("delayqueue_paused", 1.0);

    PrometheusMeterRegistry registry = registryOf(queue);
    queue.close();
    assertThat(samples(registry).get("delayqueue_pending")).isNaN();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 300})
  void ninetyOf100VehiclesThatAlwaysFailKeepTheShareOfFailuresAboveItsThreshold(int delaySeconds)
      throws Exception {
    DelayQueue queue = open(stepped().delay(Duration.ofSeconds(delaySeconds)));
    PrometheusMeterRegistry registry = registryOf(queue);
    List<String> vehicles = ids(100);
    List<Map<String, Double>> minutes = new ArrayList<>();
    for (int second = 0; second <= delaySeconds + 11 * 60; second += 2) {
      if (second >= delaySeconds && (second - delaySeconds) % 60 == 0) {
        minutes.add(samples(registry));
      }
      writeAllThatAreDue(queue);
      queue.addBatch(vehicles);
      advance(Duration.ofSeconds(2));
    }

    for (int minute = 1; minute < minutes.size(); minute++) {
      Map<String, Double> from = minutes.get(Math.max(0, minute - 6));
      double failed = increase("retried", from, minutes.get(minute));
      double acked = increase("acked", from, minutes.get(minute));
      assertThat(acked).isPositive();
      assertThat(failed / (failed + acked)).isGreaterThan(shareIn("DelayQueueManyFailures"));
    }
    assertThat(alertsAboveThreshold(queue)).doesNotContain("DelayQueueFailing");
  }

  @Test
  void aVersionFromTheFuturePassesTheThresholdOfStaleAdds() throws Exception {
    DelayQueue queue = open(stepped().rememberVersions(Duration.ofHours(24)));
    PrometheusMeterRegistry registry = registryOf(queue);
    Map<String, Double> before = samples(registry);
    queue.add(Item.of("car-7").withVersion(Instant.parse("2100-01-01T00:00:00Z").toEpochMilli()));
    claim(queue).ack();
    for (int i = 0; i < 100; i++) {
      queue.add(Item.of("car-7").withVersion(clock.addAndGet(1000)));
    }

    Map<String, Double> after = samples(registry);
    double all = increase("added", before, after) + increase("coalesced", before, after);
    assertThat(all).isEqualTo(101);
    assertThat(increase("stale", before, after) / all)
        .isGreaterThan(shareIn("DelayQueueMostlyStale"));
  }

  /** Only the first ten vehicles can be written. */
  private void writeAllThatAreDue(DelayQueue queue) throws InterruptedException {
    for (Optional<Lease> due = queue.claim(NOW); due.isPresent(); due = queue.claim(NOW)) {
      Lease lease = due.get();
      lease.ack(lease.batch().ids().stream().filter(ids(10)::contains).toList());
      lease.retry(new IOException("A bad row"));
    }
  }

  private static double increase(String counter, Map<String, Double> from, Map<String, Double> to) {
    String series = "delayqueue_" + counter + "_total";
    return to.get(series) - from.get(series);
  }

  private static double shareIn(String alert) {
    Pattern share = Pattern.compile("(?s)alert: " + alert + ".*?> (0\\.\\d+)");
    return Double.parseDouble(share.matcher(rules).results().findFirst().orElseThrow().group(1));
  }

  private static List<String> metricsIn(String text) {
    return Pattern.compile("delayqueue_\\w+")
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .toList();
  }

  private List<String> alertsAboveThreshold(DelayQueue queue) {
    Map<String, Double> values = scrape(queue);
    List<MatchResult> thresholds = THRESHOLD_RULE.matcher(rules).results().toList();
    assertThat(thresholds).hasSize(4);
    return thresholds.stream()
        .filter(rule -> values.get(rule.group(2)) > Double.parseDouble(rule.group(3)))
        .map(rule -> rule.group(1))
        .toList();
  }

  private Map<String, Double> scrape(DelayQueue queue) {
    return samples(registryOf(queue));
  }

  private PrometheusMeterRegistry registryOf(DelayQueue queue) {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    closing(registry::close);
    new DelayQueueMetrics(queue).bindTo(registry);
    return registry;
  }

  /** The values of the test's queue, read from the text that Prometheus would receive. */
  private Map<String, Double> samples(PrometheusMeterRegistry registry) {
    Map<String, Double> values = new HashMap<>();
    Pattern.compile("(?m)^(\\w+)\\{queue=\"" + name + "\"} (\\S+)$")
        .matcher(registry.scrape())
        .results()
        .forEach(line -> values.put(line.group(1), Double.valueOf(line.group(2))));
    return values;
  }
}
