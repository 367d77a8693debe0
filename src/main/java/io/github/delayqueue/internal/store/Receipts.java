package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The keys in which one shard keeps replies, so that a script that is sent again gives its first
 * one. They are reused, so Redis holds no more of them than there were calls at one time.
 */
final class Receipts {
  /** A receipt's key, and the number of the last call that used it: always 16 digits. */
  static final class Receipt {
    final byte[] key;
    private long serial = 1_000_000_000_000_000L;

    /** Whether a copy of the present call may be on its way, and whether that has ever been so. */
    private boolean isRepeated;

    private boolean holdsAMark;
    private long takenNanos;

    Receipt(byte[] key) {
      this.key = key;
    }

    void advance() {
      serial++;
    }

    /** From now on the call leaves its reply in the receipt, even if it changes nothing. */
    byte[] repeat() {
      isRepeated = true;
      holdsAMark = true;
      return serial();
    }

    /** As receipt.lua reads it. */
    byte[] serial() {
      return (isRepeated ? serial + "!" : Long.toString(serial)).getBytes(US_ASCII);
    }
  }

  private final Keys keys;
  private final LongSupplier nanoTime;
  private final Deque<Receipt> free = new ArrayDeque<>();

  Receipts(Keys keys, LongSupplier nanoTime) {
    this.keys = keys;
    this.nanoTime = nanoTime;
  }

  /** A receipt for a new call. */
  synchronized Receipt take() {
    Receipt receipt = free.poll();
    if (receipt == null) {
      receipt = new Receipt(keys.receipt(UUID.randomUUID().toString()));
    }
    receipt.advance();
    receipt.isRepeated = false;
    receipt.takenNanos = nanoTime.getAsLong();
    return receipt;
  }

  /** Its key lasts for two minutes from the moment at which Redis gets the call. */
  boolean isNearItsExpiry(Receipt receipt) {
    return nanoTime.getAsLong() - receipt.takenNanos > TimeUnit.SECONDS.toNanos(90);
  }

  synchronized void giveBack(Receipt receipt) {
    free.push(receipt);
  }

  /** Gives up the receipts that no call is using. A mark must stay until it expires. */
  synchronized List<byte[]> takeAllKeys() {
    return Stream.generate(free::poll)
        .takeWhile(Objects::nonNull)
        .filter(receipt -> !receipt.holdsAMark)
        .map(receipt -> receipt.key)
        .toList();
  }
}
