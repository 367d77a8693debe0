package it.mixed.scenarios;

import static it.mixed.scenarios.Queues.IDS;
import static it.mixed.scenarios.Queues.ackAll;
import static it.mixed.scenarios.Queues.claimAll;
import static it.mixed.scenarios.Queues.expectClean;
import static it.mixed.scenarios.Queues.expectNothingHandedOut;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A batch is cut by a stored bound on the size of payloads, which both jars keep up. */
final class LargePayloads {
  private static final int BATCH_BYTES = 1 << 20;

  /** The ids of one shard need more than one batch, also if there are four shards. */
  private static final int BYTES = 200 << 10;

  private LargePayloads() {}

  static void wholeAndInBudget(Stage stage) throws Exception {
    try (DelayQueue queue = Queues.builder(stage).build()) {
      stage.first().run(() -> queue.addAll(large()));
      stage.second().run(() -> claimWhole(queue).forEach(lease -> lease.retry(Duration.ZERO)));
      stage
          .first()
          .run(
              () -> {
                claimWhole(queue);
                InFlight.expireLeases(stage);
              });
      stage.second().run(() -> ackAll(claimWhole(queue)));
      expectClean(stage, queue);
    }
  }

  /** The bound comes down when the largest payload has left, but not below the other jar's. */
  static void afterTheLargestLeaves(Stage stage) throws Exception {
    Instant later = Instant.now().plus(Duration.ofHours(1));
    try (DelayQueue queue = Queues.builder(stage).build()) {
      stage.first().run(() -> queue.add(Item.of("largest").withPayload(new byte[BATCH_BYTES])));
      stage.second().run(() -> queue.addAll(large().stream().map(item -> item.at(later)).toList()));
      stage
          .first()
          .run(
              () -> {
                Expect.equal(List.of("largest"), queue.pollBatch().ids(), "the first poll");
                expectNothingHandedOut(queue, "before the due time");
                ackAll(claimWhole(queue.withOffset(Duration.ofHours(-2))));
              });
      expectClean(stage, queue);
    }
  }

  private static List<Item> large() {
    return IDS.stream().map(id -> Item.of(id).withPayload(bytesOf(id))).toList();
  }

  private static byte[] bytesOf(String id) {
    byte[] bytes = new byte[BYTES];
    new Random(id.hashCode()).nextBytes(bytes);
    return bytes;
  }

  private static List<Lease> claimWhole(DelayQueue queue) throws InterruptedException {
    List<Lease> leases = claimAll(queue);
    for (Lease lease : leases) {
      int size = lease.batch().size();
      Expect.equal(true, size * BYTES <= BATCH_BYTES, "1 MiB in a batch of " + size + " ids");
      for (Message message : lease.batch()) {
        Expect.equal(
            true,
            Arrays.equals(bytesOf(message.id()), message.payload()),
            "the whole payload of " + message.id());
      }
    }
    return leases;
  }
}
