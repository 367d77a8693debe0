package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.jedis.ScriptCall;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Lua script as Redis runs it. Its own file lists its arguments and the fields of its reply. */
public final class ScriptText {
  /** A named script, of the library or of the command-line tool. */
  public interface Owner {
    ScriptText text();
  }

  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
  private record Linked(List<Key> keys, byte[] source, byte[] sha) {}

  private final String file;

  /** Made at the first use, since a program runs few of the scripts. */
  private volatile @Nullable Linked linked;

  /** The file is named by its path below the folder {@code lua}, without its extension. */
  public ScriptText(String file) {
    this.file = file;
  }

  /** The keys that the script uses, in the order in which it takes them. */
  List<Key> keys() {
    return linked().keys();
  }

  public String source() {
    return new String(linked().source(), UTF_8);
  }

  ScriptCall call(List<byte[]> keyNames, Args args) {
    return new ScriptCall(linked().source(), linked().sha(), keyNames, args.list);
  }

  /** {@code serialOfRepeat} gives the serial number with which the call is sent again. */
  ScriptCall call(List<byte[]> keyNames, Args args, Supplier<byte[]> serialOfRepeat) {
    Runnable beforeRepeat = () -> args.list.set(ScriptRunner.SERIAL, serialOfRepeat.get());
    return new ScriptCall(linked().source(), linked().sha(), keyNames, args.list, beforeRepeat);
  }

  private Linked linked() {
    Linked known = linked;
    if (known == null) {
      Linker.Output output = Linker.link(LuaFiles.join(file));
      byte[] source = output.source().getBytes(UTF_8);
      known = new Linked(output.keys(), source, sha1(source));
      linked = known;
    }
    return known;
  }

  private static byte[] sha1(byte[] source) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-1").digest(source);
      return HexFormat.of().formatHex(digest).getBytes(US_ASCII);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
