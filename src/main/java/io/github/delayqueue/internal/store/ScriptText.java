package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.jedis.ScriptCall;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Lua script as Redis runs it. Its own file lists its arguments and the fields of its reply. */
public final class ScriptText {
  /** A named script, of the library or of the command-line tool. */
  public interface Owner {
    ScriptText text();
  }

  /**
   * The script for one kind of queue.
   *
   * @param keys those that it uses, in the order in which it takes them
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
  record Linked(List<Key> keys, byte[] source, byte[] sha) {
    /** The names of its keys. A call may have no name for the last one, which is then left out. */
    List<byte[]> keyNames(Function<Key, byte @Nullable []> nameOf) {
      List<byte[]> names = new ArrayList<>(keys.size());
      for (Key key : keys) {
        byte[] name = nameOf.apply(key);
        if (name != null) {
          names.add(name);
        }
      }
      return names;
    }

    ScriptCall call(List<byte[]> keyNames, Args args) {
      return new ScriptCall(source, sha, keyNames, args.list);
    }

    /** {@code serialOfRepeat} gives the serial number with which the call is sent again. */
    ScriptCall call(List<byte[]> keyNames, Args args, Supplier<byte[]> serialOfRepeat) {
      Runnable beforeRepeat = () -> args.list.set(ScriptRunner.SERIAL, serialOfRepeat.get());
      return new ScriptCall(source, sha, keyNames, args.list, beforeRepeat);
    }
  }

  private final String file;

  /** Each is made at its first use, since a program runs few of the scripts. */
  private final Map<QueueKind, Linked> byKind = new ConcurrentHashMap<>();

  /** The file is named by its path below the folder {@code lua}, without its extension. */
  public ScriptText(String file) {
    this.file = file;
  }

  public String source(QueueKind kind) {
    return new String(linked(kind).source(), UTF_8);
  }

  /** For a script that is the same for every kind. */
  Linked linked() {
    return linked(QueueKind.ORDINARY);
  }

  Linked linked(QueueKind kind) {
    Linked known = byKind.get(kind);
    return known != null ? known : byKind.computeIfAbsent(kind, this::link);
  }

  private Linked link(QueueKind kind) {
    Linker.Output output = Linker.link(LuaFiles.join(file), kind);
    byte[] source = output.source().getBytes(UTF_8);
    return new Linked(output.keys(), source, sha1(source));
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
