package io.github.delayqueue.internal.jedis;

import java.util.List;

/**
 * A Lua script with its SHA-1 in hexadecimal, and the keys and arguments of one call.
 *
 * @param beforeRepeat must run before the call is sent a second time, and may change the arguments.
 *     The first copy may still be on its way, and the repeat has to leave a mark that stops it
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays, or compares two calls.
public record ScriptCall(
    byte[] source, byte[] sha, List<byte[]> keys, List<byte[]> args, Runnable beforeRepeat) {

  /** For a script of which a late copy does no harm. */
  public ScriptCall(byte[] source, byte[] sha, List<byte[]> keys, List<byte[]> args) {
    this(source, sha, keys, args, () -> {});
  }
}
