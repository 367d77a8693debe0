package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.jedis.ScriptCall;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Lua script, joined from its files: protocol.lua, then its steps in order, and then its own
 * file, which lists its arguments and the fields of its reply. A step without a folder is in {@code
 * shared}.
 */
public final class ScriptText {
  /** A named script, of the library or of the command-line tool. */
  public interface Owner {
    ScriptText text();
  }

  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
  private record Linked(byte[] source, byte[] sha) {}

  final List<Key> keys;
  private final List<String> files;

  /** Made at the first use, since a program runs few of the scripts. */
  private volatile @Nullable Linked linked;

  /** The names of the keys and of the steps are separated by spaces. */
  public ScriptText(String keyNames, String steps, String ownFile) {
    this(
        Stream.of(keyNames.split(" ")).map(Key::valueOf).toList(),
        Stream.concat(
                Stream.of(("protocol " + steps).split(" "))
                    .map(step -> step.contains("/") ? step : "shared/" + step),
                Stream.of(ownFile))
            .toList());
  }

  private ScriptText(List<Key> keys, List<String> files) {
    this.keys = keys;
    this.files = files;
  }

  ScriptText withStepAfter(String sharedStep, String step) {
    List<String> more = new ArrayList<>(files);
    more.add(more.indexOf("shared/" + sharedStep) + 1, step);
    return new ScriptText(keys, more);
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
      byte[] source = Linker.link(join(files), keys).getBytes(UTF_8);
      known = new Linked(source, sha1(source));
      linked = known;
    }
    return known;
  }

  private static String join(List<String> files) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (String name : files) {
      try (InputStream file = ScriptText.class.getResourceAsStream("lua/" + name + ".lua")) {
        Objects.requireNonNull(file, name).transferTo(joined);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return joined.toString(UTF_8);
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
