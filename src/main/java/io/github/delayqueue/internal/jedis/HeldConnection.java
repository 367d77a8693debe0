package io.github.delayqueue.internal.jedis;

import redis.clients.jedis.Connection;

/** A connection that the library holds, and the way to give it up. */
record HeldConnection(Connection connection, Runnable release) implements AutoCloseable {

  @Override
  public void close() {
    release.run();
  }
}
