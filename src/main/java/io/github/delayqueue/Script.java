package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** The Lua scripts. Each is its files joined in order; the last names its inputs and outputs. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing writes to the arrays.
enum Script {
  OPEN(4, "open"),
  ADD_PLAIN(4, "add_repeat clock prelude add_plain"),
  ADD(5, "clock prelude receipt add"),
  ADD_FOR_REPLICAS(5, "clock prelude touch receipt add"),
  DEQUEUE(6, "clock prelude receipt when_full lock dequeue"),
  ACK(6, "clock prelude receipt when_full flight ack"),
  SETTLE(8, "clock prelude receipt when_full flight settle"),
  EXTEND(6, "clock prelude when_full flight extend"),
  RECLAIM(8, "clock prelude receipt when_full flight reclaim"),
  REMOVE(5, "clock prelude receipt when_full flight remove"),
  RESCHEDULE(4, "clock prelude receipt when_full reschedule"),
  CLEAR(4, "clock prelude receipt when_full clear"),
  MAKE_DUE(4, "clock prelude when_full make_due"),
  PAUSE(2, "clock prelude pause"),
  FIND(4, "clock prelude find"),
  RANK(2, "clock prelude rank"),
  STATS(7, "clock prelude stats"),
  LIST_DEAD(8, "clock prelude letter list_dead"),
  TAKE_DEAD(8, "clock prelude receipt when_full flight letter take_dead"),
  LOCK_ACQUIRE(0, "clock lock lock_acquire"),
  LOCK_EXTEND(0, "clock lock lock_extend"),
  LOCK_RELEASE(0, "clock lock lock_release");

  /** How many of a shard's {@link Keys} the script takes. */
  final int keyCount;

  final boolean hasReceipt;
  final byte[] source;
  final byte[] sha;

  Script(int keyCount, String files) {
    List<String> names = List.of(files.split(" "));
    this.keyCount = keyCount;
    hasReceipt = names.contains("receipt");
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (String name : names) {
      try (InputStream file = Script.class.getResourceAsStream("lua/" + name + ".lua")) {
        Objects.requireNonNull(file, name).transferTo(joined);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    source = joined.toByteArray();
    try {
      byte[] digest = MessageDigest.getInstance("SHA-1").digest(source);
      sha = HexFormat.of().formatHex(digest).getBytes(US_ASCII);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
