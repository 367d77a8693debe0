package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An add that a replica takes for a repeat must not be answered from the replica's data. */
class StaleReplicaTest extends OwnServerCase {
  @ParameterizedTest
  @ValueSource(strings = {"lone", "async", "bulk", "stale version", "same time"})
  void anAddThatWouldWriteNothingThereThrows(String kind) {
    DelayQueue queue =
        open(
            stepped()
                .onRepeat(
                    kind.equals("same time")
                        ? RepeatPolicy.keepEarliest()
                        : RepeatPolicy.keepFirst()));
    queue.addAll(List.of(Item.of("x").withVersion(2), Item.of("y")));
    RedisProcess primary = closing(RedisProcess.start());
    primary.kill();
    administer(admin -> admin.replicaof(primary.address().getHost(), primary.address().getPort()));

    assertThatThrownBy(
            () -> {
              switch (kind) {
                case "async" -> queue.addAsync(Item.of("x")).join();
                case "bulk" -> queue.addBatch(List.of("x", "y"));
                case "stale version" -> queue.add(item("x", "old").withVersion(1));
                default -> queue.add("x");
              }
            })
        .hasMessageContaining("READONLY");
  }
}
