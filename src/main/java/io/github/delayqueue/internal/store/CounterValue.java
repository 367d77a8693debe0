package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a counter queue stores in the place of a payload, in the format of counter.lua.
 *
 * @param sequence 0 until the first attempt has ended
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
public record CounterValue(long sequence, Increments increments, byte @Nullable [] payload) {
  /** An id that was added with no increment and no payload has no stored value. */
  public static CounterValue parse(byte @Nullable [] stored) {
    if (stored == null) {
      return new CounterValue(0, Increments.NONE, null);
    }
    MessagePack values = new MessagePack(stored);
    long sequence = (Long) Objects.requireNonNull(values.next());
    byte[] payload = (byte[]) values.next();
    TreeMap<String, Long> sums = new TreeMap<>();
    while (values.hasNext()) {
      String name = new String((byte[]) Objects.requireNonNull(values.next()), UTF_8);
      // A name comes twice if the sum of an attempt and its follow-up is too large for Lua.
      sums.merge(name, (Long) Objects.requireNonNull(values.next()), Long::sum);
    }
    return new CounterValue(sequence, Increments.of(sums), payload);
  }

  public byte[] format() {
    int sequenceBytes = sequence == 0 ? 1 : 9;
    int payloadBytes = payload == null ? 1 : 5 + payload.length;
    ByteBuffer out = ByteBuffer.allocate(sequenceBytes + increments.size() + payloadBytes);
    if (sequence == 0) {
      out.put((byte) 0);
    } else {
      out.put(MessagePack.INT_64).putLong(sequence);
    }
    if (payload == null) {
      out.put(MessagePack.NIL);
    } else {
      out.put(MessagePack.STRING_32).putInt(payload.length).put(payload);
    }
    for (int i = 0; i < increments.count(); i++) {
      byte[] name = increments.name(i).getBytes(UTF_8);
      out.put(MessagePack.STRING_8).put((byte) name.length).put(name);
      out.put(MessagePack.INT_64).putLong(increments.amount(i));
    }
    return out.array();
  }
}
