package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.support.QueueCase;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small values travel packed and large ones do not. Both must arrive as they were given. */
class AddEncodingTest extends QueueCase {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 300, 4200, 70_000})
  void aFullWriteKeepsEachTimePayloadAndVersion(int payloadBytes) {
    DelayQueue queue = open(stepped().writeBatchSize(1000));
    List<String> ids = ids(payloadBytes > 10_000 ? 40 : 1000);
    assertThat(queue.addAll(reports(ids, payloadBytes, 5))).isEqualTo(ids.size());
    List<Item> newer = reports(ids, payloadBytes, 7);
    assertThat(queue.addAll(newer)).isZero();
    assertThat(queue.addAll(reports(ids, payloadBytes, 6))).isZero();

    List<Tuple> expected = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      expected.add(
          tuple(
              ids.get(i),
              START.plusMillis(i),
              payload(payloadBytes, i + 7),
              OptionalLong.of(i + 7L)));
    }
    advance(HOUR);
    assertThat(drain(queue))
        .extracting(Message::id, Message::dueAt, Message::payload, Message::version)
        .containsExactlyElementsOf(expected);
  }

  private static List<Item> reports(List<String> ids, int payloadBytes, int firstVersion) {
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      int version = firstVersion + i;
      items.add(
          Item.of(ids.get(i))
              .withPayload(payload(payloadBytes, version))
              .withVersion(version)
              .at(START.plusMillis(i)));
    }
    return items;
  }

  /** Counts through every byte value, including those that start a value of MessagePack. */
  private static byte[] payload(int length, int firstByte) {
    byte[] payload = new byte[length];
    for (int i = 0; i < length; i++) {
      payload[i] = (byte) (firstByte + i);
    }
    return payload;
  }
}
