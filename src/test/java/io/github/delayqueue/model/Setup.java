package io.github.delayqueue.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.support.Topology;
import java.util.List;
import java.util.zip.CRC32;

/**
 * The settings of one sequence's queue, and the ids and offsets that its callers use. Only a
 * grouped queue has a grouping.
 */
record Setup(
    Kind kind,
    Policy policy,
    boolean remembers,
    int maxAttempts,
    int shards,
    List<String> ids,
    List<Integer> offsets,
    boolean hasMergeWindow,
    boolean nearLimits,
    Grouping grouping) {
  static final int BATCH_SIZE = 3;
  static final long LEASE = 100;
  static final long BACKOFF = 40;
  static final long LONGEST_WAIT = 70;
  static final long OWN_DELAY = 60;
  static final long REMEMBER = 110;

  enum Policy {
    KEEP_FIRST,
    KEEP_EARLIEST,
    RESTART,
    RESTART_UP_TO_LIMIT
  }

  static Setup draw(Kind kind, Dice dice) {
    Policy policy =
        dice.oneOf(
            List.of(
                Policy.KEEP_FIRST,
                Policy.KEEP_FIRST,
                Policy.KEEP_EARLIEST,
                Policy.KEEP_EARLIEST,
                Policy.RESTART,
                Policy.RESTART_UP_TO_LIMIT));
    boolean remembers = kind != Kind.COUNTERS && !dice.oneIn(3);
    int maxAttempts = dice.oneOf(1, 2, 2, 2, 3, 3);
    int shards = dice.oneOf(1, 1, 1, 1, 1, 1, 2, 3);
    Grouping grouping = kind == Kind.GROUPS ? Grouping.draw(dice, shards) : null;
    return new Setup(
        kind,
        policy,
        remembers,
        maxAttempts,
        shards,
        grouping == null ? drawIds(dice) : grouping.drawIds(dice),
        grouping == null ? drawOffsets(dice) : List.of(dice.oneOf(0, 0, 20, -30)),
        kind != Kind.ORDINARY && dice.oneIn(2),
        kind == Kind.COUNTERS && dice.oneIn(2),
        grouping);
  }

  /** With few ids the features meet on one of them, and with many the batches fill up. */
  private static List<String> drawIds(Dice dice) {
    return List.of("a", "b", "c", "d", "e").subList(0, dice.oneOf(1, 1, 1, 2, 2, 3, 5, 5));
  }

  private static List<Integer> drawOffsets(Dice dice) {
    return dice.oneOf(
        List.of(List.of(0), List.of(0), List.of(20), List.of(-30), List.of(0, 0, 20, -30)));
  }

  DelayQueue.Builder builder(String name) {
    DelayQueue.Builder builder =
        DelayQueue.builder(Topology.STANDALONE.client(), name)
            .delay(Minutes.duration(OWN_DELAY))
            .offset(Minutes.duration(ownOffset()))
            .onRepeat(repeatPolicy())
            .shards(shards)
            .batchSize(BATCH_SIZE)
            .leaseTime(Minutes.duration(LEASE))
            .retry(RetryPolicy.fixed(Minutes.duration(BACKOFF)).withMaxAttempts(maxAttempts));
    if (counts()) {
      builder.counters();
    }
    if (grouping != null) {
      grouping.applyTo(builder);
    }
    if (hasMergeWindow) {
      builder.mergeWindow(Minutes.duration(1));
    }
    return remembers ? builder.rememberVersions(Minutes.duration(REMEMBER)) : builder;
  }

  boolean counts() {
    return kind == Kind.COUNTERS;
  }

  /**
   * A counter queue refuses them. Under the queue's own rate limit, a claim that gets nothing may
   * merge an extra run, and the model cannot tell in which group.
   */
  boolean hasSeries() {
    return !counts() && (grouping == null || grouping.rateOfQueue() == 0);
  }

  /** A grouped queue has no views, so its one offset is the builder's. */
  long ownOffset() {
    return kind == Kind.GROUPS ? offsets.get(0) : 0;
  }

  private RepeatPolicy repeatPolicy() {
    return switch (policy) {
      case KEEP_FIRST -> RepeatPolicy.keepFirst();
      case KEEP_EARLIEST -> RepeatPolicy.keepEarliest();
      case RESTART -> RepeatPolicy.restartDelay();
      case RESTART_UP_TO_LIMIT -> RepeatPolicy.restartDelay(Minutes.duration(LONGEST_WAIT));
    };
  }

  boolean restartsDelay() {
    return policy == Policy.RESTART || policy == Policy.RESTART_UP_TO_LIMIT;
  }

  boolean isLastAttempt(Entry run) {
    return run.attemptsUsed + 1 >= maxAttempts;
  }

  int shardOf(String id) {
    CRC32 checksum = new CRC32();
    checksum.update((grouping == null ? id : grouping.groupOf(id)).getBytes(UTF_8));
    return (int) (checksum.getValue() % shards);
  }
}
