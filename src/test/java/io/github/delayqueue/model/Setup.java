package io.github.delayqueue.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.support.Topology;
import java.util.List;
import java.util.zip.CRC32;

/** The settings of one sequence's queue, and the ids and offsets that its callers use. */
record Setup(
    Policy policy,
    boolean remembers,
    int maxAttempts,
    int shards,
    List<String> ids,
    List<Integer> offsets) {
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

  static Setup draw(Dice dice) {
    return new Setup(
        dice.oneOf(
            List.of(
                Policy.KEEP_FIRST,
                Policy.KEEP_FIRST,
                Policy.KEEP_EARLIEST,
                Policy.KEEP_EARLIEST,
                Policy.RESTART,
                Policy.RESTART_UP_TO_LIMIT)),
        !dice.oneIn(3),
        dice.oneOf(1, 2, 2, 2, 3, 3),
        dice.oneOf(1, 1, 1, 1, 1, 1, 2, 3),
        // With few ids the features meet on one of them, and with many the batches fill up.
        List.of("a", "b", "c", "d", "e").subList(0, dice.oneOf(1, 1, 1, 2, 2, 3, 5, 5)),
        dice.oneOf(
            List.of(List.of(0), List.of(0), List.of(20), List.of(-30), List.of(0, 0, 20, -30))));
  }

  DelayQueue.Builder builder(String name) {
    DelayQueue.Builder builder =
        DelayQueue.builder(Topology.STANDALONE.client(), name)
            .delay(Minutes.duration(OWN_DELAY))
            .onRepeat(repeatPolicy())
            .shards(shards)
            .batchSize(BATCH_SIZE)
            .leaseTime(Minutes.duration(LEASE))
            .retry(RetryPolicy.fixed(Minutes.duration(BACKOFF)).withMaxAttempts(maxAttempts));
    return remembers ? builder.rememberVersions(Minutes.duration(REMEMBER)) : builder;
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
    checksum.update(id.getBytes(UTF_8));
    return (int) (checksum.getValue() % shards);
  }
}
