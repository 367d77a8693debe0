package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Packs strings for Lua's cmsgpack, and reads what it makes of strings, integers, booleans and
 * tables. A packed reply is one string, which Redis sends faster than a list and which a receipt
 * can keep as it is.
 */
final class MessagePack {
  static final byte NIL = (byte) 0xc0;
  static final byte INT_64 = (byte) 0xd3;
  static final byte STRING_8 = (byte) 0xd9;
  static final byte STRING_32 = (byte) 0xdb;

  private final ByteBuffer in;

  MessagePack(byte[] packed) {
    in = ByteBuffer.wrap(packed);
  }

  /** The strings in a row, for cmsgpack.unpack. Lua's stack holds fewer than 8,000 of them. */
  static byte[] pack(List<byte[]> strings) {
    int size = 0;
    for (byte[] string : strings) {
      size += 5 + string.length;
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    strings.forEach(string -> out.put(STRING_32).putInt(string.length).put(string));
    return out.array();
  }

  boolean hasNext() {
    return in.hasRemaining();
  }

  /** Returns null for Lua's nil and false. */
  @Nullable Object next() {
    int type = Byte.toUnsignedInt(in.get());
    if (type >= 0xa0 && type <= 0xbf) {
      return bytes(type - 0xa0);
    } else if (type >= 0x90 && type <= 0x9f) {
      return list(type - 0x90);
    } else if (type >= 0x80 && type <= 0x8f) {
      return map(type - 0x80);
    } else if (type <= 0x7f) {
      return (long) type;
    } else if (type >= 0xe0) {
      return type - 0x100L;
    }
    return switch (type) {
      case 0xc0, 0xc2 -> null;
      case 0xc3 -> true;
      case 0xcc -> Byte.toUnsignedLong(in.get());
      case 0xcd -> Short.toUnsignedLong(in.getShort());
      case 0xce -> Integer.toUnsignedLong(in.getInt());
      case 0xd0 -> (long) in.get();
      case 0xd1 -> (long) in.getShort();
      case 0xd2 -> (long) in.getInt();
      case 0xcf, 0xd3 -> in.getLong();
      case 0xd9 -> bytes(Byte.toUnsignedInt(in.get()));
      case 0xda -> bytes(Short.toUnsignedInt(in.getShort()));
      case 0xdb -> bytes(in.getInt());
      case 0xdc -> list(Short.toUnsignedInt(in.getShort()));
      case 0xde -> map(Short.toUnsignedInt(in.getShort()));
      default -> throw new IllegalStateException("no script packs a value of type " + type);
    };
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private @Nullable Object[] list(int length) {
    @Nullable Object[] list = new Object[length];
    for (int i = 0; i < length; i++) {
      list[i] = next();
    }
    return list;
  }

  private Map<String, @Nullable Object> map(int size) {
    Map<String, @Nullable Object> map = new HashMap<>();
    for (int i = 0; i < size; i++) {
      map.put(new String((byte[]) Objects.requireNonNull(next()), UTF_8), next());
    }
    return map;
  }
}
