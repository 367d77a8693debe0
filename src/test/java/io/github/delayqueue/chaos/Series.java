package io.github.delayqueue.chaos;

import io.github.delayqueue.Message;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Every series has a fixed rate and a last run, so the history shows if a run is missing. Its
 * version is the time of its first run, in microseconds.
 */
final class Series {
  static final String PREFIX = Scheduler.JOB + "s";
  static final long PERIOD_MICROS = 300_000;
  static final int RUNS = 10;

  private Series() {}

  /** The due times of the regular runs. */
  static List<Long> times(long version) {
    return LongStream.range(0, RUNS).mapToObj(run -> version + run * PERIOD_MICROS).toList();
  }

  /** It counts from the run, so an extra run that schedules anything moves the whole series. */
  static Optional<Instant> next(Message run) {
    long next = run.firstDueAt().toEpochMilli() * 1000 + PERIOD_MICROS;
    return run.id().startsWith(PREFIX) && next < run.version().orElseThrow() + RUNS * PERIOD_MICROS
        ? Optional.of(Instant.ofEpochMilli(next / 1000))
        : Optional.empty();
  }
}
