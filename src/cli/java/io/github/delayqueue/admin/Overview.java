package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What overview.lua says of all of a queue's shards together. */
public final class Overview {
  /** The ends of the chart's bars, from now. One more bar holds all that is later. */
  public static final List<Duration> HORIZONS =
      List.of(
          Duration.ZERO,
          Duration.ofMinutes(1),
          Duration.ofMinutes(5),
          Duration.ofHours(1),
          Duration.ofDays(1),
          Duration.ofDays(7));

  private final List<Table> shards;

  Overview(List<Table> shards) {
    this.shards = shards;
  }

  /** When the runs of one bar fall due, in words. */
  public static String labelOf(int bar) {
    if (bar == 0) {
      return "already";
    }
    String start = Words.duration(HORIZONS.get(bar - 1));
    if (bar == HORIZONS.size()) {
      return "after " + start;
    }
    String end = Words.duration(HORIZONS.get(bar));
    return bar == 1 ? "within " + end : "in " + start + " to " + end;
  }

  /** The server's time. */
  public Instant now() {
    return Instant.ofEpochMilli(shards.get(0).number("time"));
  }

  /** How many runs fall due in one bar of the chart. */
  public long dueIn(int bar) {
    return dueBy(bar) - (bar == 0 ? 0 : dueBy(bar - 1));
  }

  public long waitingAttempts() {
    return sum("waiting");
  }

  long rememberedVersions() {
    return sum("remembered");
  }

  /** The mark that {@link CounterImport} has left, or empty. */
  String importMark() {
    return shards.get(0).has("import") ? shards.get(0).text("import") : "";
  }

  /** Whether ids are due, and the limits of their groups leave nothing for a consumer to do. */
  public boolean waitsForGroupLimits() {
    return dueIn(0) > 0
        && sum("readyGroups") == 0
        && sum("limitedGroups") > 0
        && sinceLeaseExpired().isEmpty();
  }

  boolean hasLiveLeases() {
    return sum("liveLeases") > 0;
  }

  /** The process that has the oldest claim. */
  public Optional<Holder> oldestHolder() {
    return shards.stream()
        .filter(shard -> shard.has("holder"))
        .min(Comparator.comparingLong(shard -> shard.number("heldSince")))
        .flatMap(Holder::in);
  }

  /** For how much longer the lock is held. */
  public Optional<Duration> lockedFor() {
    return ages("lockedUntil")
        .filter(Duration::isNegative)
        .map(Duration::negated)
        .max(Comparator.naturalOrder());
  }

  /** The time since the rate limit held a consumer back, which is negative while it does. */
  Optional<Duration> sinceLimited() {
    return ages("limitedUntil").min(Comparator.naturalOrder());
  }

  /** The time since a consumer with a rate limit took a batch. Version 0.1.0 stores only this. */
  Optional<Duration> sinceLimitUsed() {
    return ages("limitUsedAt").min(Comparator.naturalOrder());
  }

  Optional<Duration> sinceLastBatch() {
    return ages("takenAt").min(Comparator.naturalOrder());
  }

  /** For how long the oldest expired lease has waited for a consumer to reclaim it. */
  Optional<Duration> sinceLeaseExpired() {
    return ages("expiredAt").max(Comparator.naturalOrder());
  }

  private long dueBy(int bar) {
    return shards.stream().mapToLong(shard -> shard.table("dueBy").number(bar)).sum();
  }

  private long sum(String field) {
    return shards.stream().mapToLong(shard -> shard.number(field)).sum();
  }

  /** Each age is by its own server's clock. */
  private Stream<Duration> ages(String field) {
    return shards.stream()
        .filter(shard -> shard.has(field))
        .map(shard -> Duration.ofMillis(shard.number("time")).minusMillis(shard.number(field)));
  }
}
