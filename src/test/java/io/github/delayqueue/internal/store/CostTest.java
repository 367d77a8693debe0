package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.OwnServerCase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** What the scripts cost, counted in scripts, commands and bytes. */
class CostTest extends OwnServerCase {
  private static final byte[] MEBIBYTE = new byte[1 << 20];

  private record Cost(long scripts, long commands) {}

  private Cost costOf(Callable<?> work) throws Exception {
    administer(Jedis::configResetStat);
    work.call();
    long commands = Long.parseLong(server().info("total_commands_processed"));
    return new Cost(server().calls("evalsha"), commands);
  }

  private static void claimAll(DelayQueue queue) throws InterruptedException {
    for (long left = queue.size(); left > 0; ) {
      left -= claim(queue).batch().size();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneExpiredLeaseCostsWhatItHeldHoweverManyAreInFlight(boolean afterALargePayload)
      throws Exception {
    DelayQueue queue = open(stepped().batchSize(1000).leaseTime(HOUR).keepHistory(false));
    queue.add("later", HOUR);
    if (afterALargePayload) {
      queue.add(Item.of("large").withPayload(MEBIBYTE));
      claim(queue).ack();
    }
    queue.addBatch(anyIds(afterALargePayload ? 20_000 : 200_000));
    while (queue.claim(NOW).isPresent()) {
      advance(MS);
    }
    queue.add("a");
    claim(queue());
    advance(LEASE);

    Cost cost = costOf(() -> assertThat(queue.pollBatch().ids()).containsExactly("a"));

    assertThat(cost.scripts).isEqualTo(3);
    assertThat(cost.commands).isLessThan(150);
  }

  @Test
  void tenTimesTheExpiredLeasesCostTenTimesAsMuch() throws Exception {
    List<Cost> costs = new ArrayList<>();
    for (int count : new int[] {500, 5000}) {
      DelayQueue queue = open(on(redis(), name + count).clock(testTime).batchSize(1));
      queue.addBatch(anyIds(count));
      claimAll(queue);
      advance(LEASE);
      costs.add(
          costOf(
              () -> {
                while (queue.sizeInFlight() > 0) {
                  queue.peekBatch();
                }
                return null;
              }));
    }

    assertThat(costs.get(1).commands).isLessThan(11 * costs.get(0).commands);
    assertThat(server().calls("hscan")).isZero();
  }

  @Test
  void aLargePayloadThatHasGoneSlowsNoLaterBatch() throws Exception {
    DelayQueue queue = queue();
    queue.add(item("never empty", "x").after(HOUR));
    queue.addAll(anyIds(3).stream().map(id -> Item.of(id).withPayload(MEBIBYTE)).toList());
    drain(queue);
    queue.addAll(anyIds(200).stream().map(id -> item(id, "small")).toList());

    Cost cost = costOf(() -> claim(queue).ack());

    assertThat(cost.commands).isLessThan(60);
  }

  @Test
  void aLargePayloadThatIsStillThereKeepsBatchesWithinTheBudget() throws Exception {
    DelayQueue queue = queue();
    queue.addAll(
        anyIds(50).stream()
            .map(id -> Item.of(id).withPayload(new byte[300_000]).after(HOUR))
            .toList());
    for (int i = 0; i < 5; i++) {
      queue.pollBatch();
    }
    advance(HOUR);

    assertThat(claim(queue).batch().size()).isEqualTo(3);
  }

  @Test
  void noScriptReadsMoreOfThePayloadsInFlightThanItsBudget() throws Exception {
    DelayQueue queue = queue();
    List<String> ids = anyIds(40);
    queue.addAll(ids.stream().map(id -> Item.of(id).withPayload(MEBIBYTE).withVersion(1)).toList());
    claimAll(queue);

    List<Item> followUps = ids.stream().map(id -> Item.of(id).withVersion(2)).toList();
    assertThat(costOf(() -> queue.addAll(followUps)).scripts).isEqualTo(40);
    costOf(() -> assertThat(queue.pollBatch().ids()).hasSize(0));
    assertThat(server().calls("hget") + server().calls("hmget"))
        .as("reads while parking")
        .isLessThan(12);
    assertThat(server().calls("hexists")).isGreaterThanOrEqualTo(40);
    assertThat(costOf(() -> assertThat(queue.latest(ids)).hasSize(40)).scripts).isEqualTo(40);
    assertThat(costOf(() -> assertThat(queue.remove(ids)).isEqualTo(40)).scripts).isEqualTo(40);
  }

  @Test
  void receiptsDoNotKeepADrainedServerFull() {
    DelayQueue queue = open(stepped().shards(128));
    long empty = usedMemory();
    queue.addAll(
        anyIds(3200).stream().map(id -> Item.of(id).withPayload(new byte[10_000])).toList());
    long full = usedMemory();
    administer(admin -> admin.configSet("maxmemory", Long.toString(full / 2)));

    for (int polled = 0; polled < 3200; ) {
      polled += queue.pollBatch().size();
    }

    assertThat(usedMemory() - empty).isLessThan((full - empty) / 10);
  }

  @Test
  void theLargestSettleStaysUnder3999Arguments() throws Exception {
    DelayQueue queue = open(stepped().batchSize(1000));
    administer(admin -> admin.configSet("slowlog-log-slower-than", "0"));
    administer(admin -> admin.configSet("slowlog-max-len", "100000"));
    queue.addBatch(anyIds(1000));

    claim(queue).fail(new IOException("x"));

    administer(
        admin ->
            assertThat(
                    admin.slowlogGet(100_000).stream()
                        .map(entry -> entry.getArgs().get(entry.getArgs().size() - 1))
                        .filter(last -> last.endsWith("more arguments)"))
                        .mapToInt(last -> 31 + Integer.parseInt(last.replaceAll("\\D", "")))
                        .max()
                        .orElseThrow())
                .isBetween(3000, 3998));
    assertThat(queue.deadLetters().count()).isEqualTo(1000);
  }

  private long usedMemory() {
    return Long.parseLong(server().info("used_memory"));
  }
}
