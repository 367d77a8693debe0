package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Worker;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.ReleasedJar;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;

/**
 * Lets the jar of 0.2.0 store an id in each state that it knows. It uses only that release's names.
 */
final class ReleasedData {
  static final String VERSION = "0.2.0";
  static final Instant FIRST_RUN = Instant.parse("2020-01-01T07:00:00Z");
  static final Instant NEXT_RUN = Instant.parse("2130-01-01T07:00:00Z");
  static final Instant FOLLOW_UP = Instant.parse("2130-01-02T00:00:00Z");
  static final String LARGE = "0123456789".repeat(2000);

  private static final Duration DAY = Duration.ofDays(1);

  private ReleasedData() {}

  /**
   * Fills the queue of this name, and a second one, with "-held" after it, that has ids in flight.
   */
  static void store(HostAndPort server, String name) throws InterruptedException {
    try (ChildJvm child =
        ReleasedJar.find(VERSION).start(ReleasedData.class, "redis://" + server, name)) {
      child.awaitLine("stored", Duration.ofMinutes(1));
    }
  }

  public static void main(String[] args) throws Exception {
    try (RedisClient redis = RedisClient.create(URI.create(args[0]));
        DelayQueue queue = builder(redis, args[1]).shards(3).build();
        DelayQueue held = builder(redis, args[1] + "-held").build()) {
      storeSeries(queue);
      take(queue, Item.of("done").withVersion(5)).ack();
      take(queue, Item.of("dead").withPayload("remains").withVersion(3))
          .fail(new IllegalStateException("disk full"));
      take(queue, Item.of("binary").withPayload(new byte[] {0, -1}))
          .fail(new IllegalStateException("bad row"));
      take(queue, Item.of("retried").withPayload("again").withVersion(7))
          .retry(DAY, new IllegalStateException("timeout"));
      Lease waiting = take(queue, Item.of("waiting").withPayload("attempt").withVersion(1));
      queue.add(Item.of("waiting").withPayload("follow-up").withVersion(2).at(FOLLOW_UP));
      waiting.retry(DAY);
      queue.add(Item.of("large").withPayload(LARGE));

      take(held, Item.of("busy").withPayload("attempt").withVersion(1));
      held.add(Item.of("busy").withPayload("follow-up"));
      take(held, Item.of("removed"));
      held.cancel("removed");
      System.out.println("stored");
      System.in.read();
    }
  }

  /** It is an hour earlier, so that nothing that the tool says turns on the next few seconds. */
  private static DelayQueue.Builder builder(RedisClient redis, String name) {
    return DelayQueue.builder(redis, name)
        .clock(InstantSource.offset(InstantSource.system(), Duration.ofHours(-1)))
        .delay(Duration.ZERO)
        .leaseTime(DAY)
        .rememberVersions(DAY);
  }

  private static void storeSeries(DelayQueue queue) throws InterruptedException {
    queue.add(Item.of("series").withPayload("digest").withVersion(1).at(FIRST_RUN));
    CountDownLatch ran = new CountDownLatch(1);
    Worker worker =
        queue.taskWorker(run -> ran.countDown()).recur(run -> Optional.of(NEXT_RUN)).start();
    ran.await();
    worker.close();
  }

  private static Lease take(DelayQueue queue, Item item) throws InterruptedException {
    queue.add(item);
    return queue.claim(Duration.ofSeconds(10)).orElseThrow();
  }
}
