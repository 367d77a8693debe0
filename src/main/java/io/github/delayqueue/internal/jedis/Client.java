package io.github.delayqueue.internal.jedis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the application gave the library to reach Redis with. Errors are still Jedis's own. */
interface Client {
  /** The application's own object. Queues that were given the same one share a subscription. */
  Object identity();

  /** Runs a script the way that the application's own commands go. */
  Object run(ScriptCall call);

  /** Runs a script on a connection that the library holds. */
  Object run(HeldConnection held, ScriptCall call);

  /**
   * Whether the first try of {@link #run(ScriptCall)} is only Jedis's own code, which borrows a
   * connection and sends. The library can then do those two steps itself.
   */
  boolean isPlain();

  /** Whether {@link #run(ScriptCall)} may send a script again by itself. */
  boolean maySendTwice();

  /** The key as Redis sees it, which is with the client's key prefix. */
  byte[] actualKey(byte[] key);

  boolean isCluster();

  /** Whether {@link #borrow} works. */
  boolean lendsConnections();

  /** Waits for a connection to the key's server, as one of the application's commands would. */
  HeldConnection borrow(byte[] key);

  /** The servers in use now. Empty if the client does not list its pools. */
  List<Server<?>> servers();

  /**
   * The servers that take writes. This may borrow a connection to find a pool that is not listed.
   */
  List<Server<?>> findPrimaries();

  /** The server that the client takes to hold this key, if it lists its pools. */
  @Nullable Server<?> serverOf(byte[] key);

  /** On a Cluster, reads the slot map again from the node at the other end of the connection. */
  void renewSlots(HeldConnection held);
}
