package io.github.delayqueue.micrometer;

import io.github.delayqueue.Batch;
import io.github.delayqueue.Message;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.SnoozeException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Records a queue's events in one registry. */
final class EventMeters implements QueueListener {
  /** A timer's sum is in nanoseconds, and six ids that were due in 1970 would overflow it. */
  private static final Duration LONGEST_LATENESS = Duration.ofDays(1);

  private final Counter added;
  private final Counter coalesced;
  private final Counter stale;
  private final Counter acked;
  private final Counter retried;
  private final Counter reclaimed;
  private final Counter died;
  private final Counter errors;
  private final Timer latenesses;
  private final Timer successes;
  private final Timer partialFailures;
  private final Timer snoozes;
  private final Timer failures;
  private final DistributionSummary batchSizes;

  EventMeters(MeterRegistry registry, Tags tags) {
    added = counter(registry, tags, "delayqueue.added", "Adds that made an id pending");
    coalesced = counter(registry, tags, "delayqueue.coalesced", "Adds that made no id pending");
    stale = counter(registry, tags, "delayqueue.stale", "Adds ignored because of their versions");
    acked = counter(registry, tags, "delayqueue.acked", "Ids acked");
    retried = counter(registry, tags, "delayqueue.retried", "Ids that failed and will come back");
    reclaimed = counter(registry, tags, "delayqueue.reclaimed", "Ids taken from expired leases");
    died = counter(registry, tags, "delayqueue.died", "Ids that used up their attempts");
    errors = counter(registry, tags, "delayqueue.errors", "Failures of Redis and of handlers");
    latenesses =
        Timer.builder("delayqueue.lateness")
            .description("How long each id had been due when it was handed out")
            .tags(tags)
            .register(registry);
    successes = handlerTimer(registry, tags, "success");
    partialFailures = handlerTimer(registry, tags, "partial");
    snoozes = handlerTimer(registry, tags, "snooze");
    failures = handlerTimer(registry, tags, "failure");
    batchSizes =
        DistributionSummary.builder("delayqueue.batch.size")
            .description("How many ids each call of a handler got")
            .tags(tags)
            .register(registry);
  }

  private static Timer handlerTimer(MeterRegistry registry, Tags tags, String outcome) {
    return Timer.builder("delayqueue.handled")
        .description("How long each call of a handler took")
        .tags(tags.and("outcome", outcome))
        .register(registry);
  }

  private static Counter counter(
      MeterRegistry registry, Tags tags, String name, String description) {
    return Counter.builder(name).description(description).tags(tags).register(registry);
  }

  @Override
  public void added(int count) {
    added.increment(count);
  }

  @Override
  public void coalesced(int count) {
    coalesced.increment(count);
  }

  @Override
  public void stale(int count) {
    stale.increment(count);
  }

  @Override
  public void handedOut(Message message, Duration lateness) {
    latenesses.record(lateness.compareTo(LONGEST_LATENESS) < 0 ? lateness : LONGEST_LATENESS);
  }

  @Override
  public void handled(Batch batch, Duration took, @Nullable Throwable failure) {
    batchSizes.record(batch.size());
    timerFor(failure).record(took);
  }

  private Timer timerFor(@Nullable Throwable failure) {
    if (failure == null) {
      return successes;
    } else if (failure instanceof SnoozeException) {
      return snoozes;
    }
    return failure instanceof PartialFailureException ? partialFailures : failures;
  }

  @Override
  public void acked(int count) {
    acked.increment(count);
  }

  @Override
  public void retried(int count) {
    retried.increment(count);
  }

  @Override
  public void reclaimed(int count) {
    reclaimed.increment(count);
  }

  @Override
  public void dead(String id) {
    died.increment();
  }

  @Override
  public void error(Throwable error) {
    errors.increment();
  }
}
