package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Lease;
import io.github.delayqueue.support.QueueCase;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.params.ZAddParams;

/** What docs/upgrading.md says about payloads beside code that knows only the sorted set. */
class OldProducerTest extends QueueCase {
  @Test
  void anIdFromABareZaddArrivesWithNoPayload() {
    DelayQueue queue = queue();
    bareZadd("a");

    assertThat(only(queue.pollBatch()))
        .satisfies(
            message -> {
              assertThat(message.hasPayload()).isFalse();
              assertThat(message.text()).isEmpty();
              assertThat(message.payload()).isEmpty();
            });
  }

  @Test
  void aBareZaddOfAPendingIdKeepsItsPayload() {
    DelayQueue queue = queue();
    queue.add(item("a", "old"));
    bareZadd("a");

    assertThat(only(queue.pollBatch()).text()).isEqualTo("old");
  }

  @Test
  void aBareZremAndThenABareZaddReviveTheOldPayload() {
    DelayQueue queue = queue();
    queue.add("later", HOUR);
    queue.add(item("a", "old"));
    redis().zrem(name, "a");
    assertThat(queue.pollBatch()).isEmpty();
    bareZadd("a");

    assertThat(only(queue.pollBatch()).text()).isEqualTo("old");
  }

  @Test
  void aConsumerThatFindsTheQueueEmptyDropsThePayloadThatABareZremLeft() {
    DelayQueue queue = queue();
    queue.add(item("a", "old"));
    redis().zrem(name, "a");
    assertThat(queue.pollBatch()).isEmpty();
    bareZadd("a");

    assertThat(only(queue.pollBatch()).hasPayload()).isFalse();
  }

  @Test
  void aBareZaddAfterRemoveRevivesNothing() {
    DelayQueue queue = queue();
    queue.add(item("a", "old"));
    queue.remove("a");
    bareZadd("a");

    assertThat(only(queue.pollBatch()).hasPayload()).isFalse();
  }

  @Test
  void anAckBesideAnotherLeaseEndsIdsOfAnyBytesAndLength() throws InterruptedException {
    DelayQueue queue = queue();
    queue.add("other", NOW);
    Lease other = claim(queue);
    List<byte[]> ids =
        List.of(new byte[0], new byte[] {(byte) 0xff, 0}, "x".repeat(70_000).getBytes(UTF_8));
    ids.forEach(id -> redis().zadd(name.getBytes(UTF_8), 1, id));
    Lease lease = claim(queue);
    ids.forEach(id -> redis().zadd(name.getBytes(UTF_8), 2, id));
    assertThat(queue.pollBatch()).isEmpty();

    assertThat(lease.ack()).isTrue();

    assertThat(lease.batch()).hasSize(3);
    assertThat(queue.pollBatch().ids()).isEqualTo(lease.batch().ids());
    assertThat(redis().hkeys(companion("flight"))).containsExactly("other");
    assertThat(other.ack()).isTrue();
  }

  private void bareZadd(String id) {
    redis().zadd(name, (double) clock.get(), id, ZAddParams.zAddParams().nx());
  }
}
