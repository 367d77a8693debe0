package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Table;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A dead letter.
 *
 * @param token that of its last attempt, which tells one id's letters apart
 * @param resumesAt if its redrive resumes a series, the first due time of the run that died
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
record StoredLetter(
    byte[] id,
    long token,
    Instant diedAt,
    int attempts,
    long version,
    String error,
    byte @Nullable [] payload,
    boolean isOfSeries,
    @Nullable Instant resumesAt)
    implements Stored {

  /** Reads a letter of read_letters.lua. */
  static StoredLetter of(Table letter) {
    return new StoredLetter(
        letter.bytes("id"),
        letter.number("token"),
        Instant.ofEpochMilli(letter.number("diedAt")),
        (int) letter.number("attempts"),
        letter.version("version"),
        letter.text("reason"),
        letter.bytesOrNull("payload"),
        letter.has("isOfSeries"),
        letter.has("resumesAt") ? Instant.ofEpochMilli(letter.number("resumesAt")) : null);
  }

  /** Its name in Redis, as in letter.lua. */
  byte[] name() {
    String digits = Long.toString(token);
    return ByteBuffer.allocate(id.length + 17)
        .put(id)
        .put((byte) 255)
        .put(("0".repeat(16 - digits.length()) + digits).getBytes(UTF_8))
        .array();
  }

  @Override
  public int size() {
    return id.length + error.length() + (payload == null ? 0 : payload.length);
  }

  /** As put_letters.lua reads it. */
  void encode(Args args) {
    args.add(id)
        .add(token)
        .add(diedAt.toEpochMilli())
        .add(attempts)
        .add(Args.versionText(version))
        .add(error)
        .add(Run.payloadArgument(payload))
        .add(isOfSeries)
        .add(Run.timeArgument(resumesAt));
  }
}
