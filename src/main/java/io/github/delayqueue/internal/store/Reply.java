package io.github.delayqueue.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * The envelope that protocol.lua gives every reply.
 *
 * @param hintMicros the time until a new head of the shard is due
 * @param lostKey a key that the script found to have lost data
 * @param fields what the script's last file lists
 * @param size its bytes
 */
record Reply(@Nullable Long hintMicros, @Nullable String lostKey, Table fields, int size) {
  static Reply unpack(byte[] packed) {
    Table envelope = new Table(new MessagePack(packed).next());
    return new Reply(
        envelope.has(1) ? envelope.number(1) : null,
        envelope.has(2) ? envelope.text(2) : null,
        envelope.table(3),
        packed.length);
  }
}
