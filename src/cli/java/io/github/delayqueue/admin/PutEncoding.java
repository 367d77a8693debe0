package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Letter;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The arguments of put_ids.lua and put_letters.lua, and about how many bytes they take. */
final class PutEncoding {
  private static final byte[] EMPTY = {};
  private static final List<byte[]> NO_RUN = Collections.nCopies(7, EMPTY);

  private PutEncoding() {}

  static void encode(StoredId stored, Args args) {
    encode(stored.newest(), args.add(stored.id()));
    Run earlier = stored.earlier();
    if (earlier == null) {
      args.addAll(NO_RUN);
    } else {
      encode(earlier, args);
    }
  }

  static void encode(Letter letter, Args args) {
    args.add(letter.id())
        .add(letter.token())
        .add(letter.diedAt().toEpochMilli())
        .add(letter.attempts())
        .add(Args.versionText(letter.version()))
        .add(letter.error())
        .add(payload(letter.payload()))
        .add(letter.isOfSeries())
        .add(time(letter.resumesAt()));
  }

  static int size(StoredId stored) {
    Run earlier = stored.earlier();
    return stored.id().length
        + length(stored.newest().payload())
        + (earlier == null ? 0 : length(earlier.payload()));
  }

  static int size(Letter letter) {
    return letter.id().length + letter.error().length() + length(letter.payload());
  }

  private static void encode(Run run, Args args) {
    args.add(run.dueAt().toEpochMilli())
        .add(run.attempts())
        .add(Args.versionText(run.version()))
        .add(payload(run.payload()))
        .add(run.mark().name().toLowerCase(Locale.ROOT))
        .add(time(run.firstDueAt()))
        .add(run.crashed());
  }

  /** A plus sign tells an empty payload from none. */
  private static byte[] payload(byte @Nullable [] payload) {
    return payload == null
        ? EMPTY
        : ByteBuffer.allocate(payload.length + 1).put((byte) '+').put(payload).array();
  }

  private static String time(@Nullable Instant time) {
    return time == null ? "" : Long.toString(time.toEpochMilli());
  }

  private static int length(byte @Nullable [] payload) {
    return payload == null ? 0 : payload.length;
  }
}
