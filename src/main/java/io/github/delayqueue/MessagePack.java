package io.github.delayqueue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what Lua's cmsgpack makes of strings, integers, false and lists. A packed answer is one
 * string, which Redis sends faster than a list and which a receipt can keep as it is.
 */
final class MessagePack {
  private MessagePack() {}

  /** The values after the first, which is the call's serial number. */
  static Reply unpack(byte[] answer) {
    ByteBuffer in = ByteBuffer.wrap(answer);
    List<@Nullable Object> values = new ArrayList<>();
    while (in.hasRemaining()) {
      values.add(read(in));
    }
    return new Reply(values.subList(1, values.size()));
  }

  private static @Nullable Object read(ByteBuffer in) {
    int type = Byte.toUnsignedInt(in.get());
    if (type >= 0xa0 && type <= 0xbf) {
      return bytes(in, type - 0xa0);
    } else if (type >= 0x90 && type <= 0x9f) {
      return list(in, type - 0x90);
    } else if (type <= 0x7f) {
      return (long) type;
    } else if (type >= 0xe0) {
      return type - 0x100L;
    }
    return switch (type) {
      case 0xc0, 0xc2 -> null;
      case 0xcc -> Byte.toUnsignedLong(in.get());
      case 0xcd -> Short.toUnsignedLong(in.getShort());
      case 0xce -> Integer.toUnsignedLong(in.getInt());
      case 0xd0 -> (long) in.get();
      case 0xd1 -> (long) in.getShort();
      case 0xd2 -> (long) in.getInt();
      case 0xcf, 0xd3 -> in.getLong();
      case 0xd9 -> bytes(in, Byte.toUnsignedInt(in.get()));
      case 0xda -> bytes(in, Short.toUnsignedInt(in.getShort()));
      case 0xdb -> bytes(in, in.getInt());
      case 0xdc -> list(in, Short.toUnsignedInt(in.getShort()));
      default -> throw new IllegalStateException("no script packs a value of type " + type);
    };
  }

  private static byte[] bytes(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static List<@Nullable Object> list(ByteBuffer in, int length) {
    List<@Nullable Object> list = new ArrayList<>(length);
    for (int i = 0; i < length; i++) {
      list.add(read(in));
    }
    return list;
  }
}
