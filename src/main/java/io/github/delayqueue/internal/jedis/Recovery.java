package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Corrects a client whose connections or slot map are out of date, which Jedis does not do.
 *
 * <p>Jedis keeps a connection to a demoted primary, wherever the host name leads by now. It renews
 * the slot map after MOVED, but a node that serves reads as a replica answers READONLY instead. And
 * it finds dead connections one by one, each at the cost of a failed call.
 */
final class Recovery {
  /** The pause after a search that found no other server, so that retries open few connections. */
  private static final long PAUSE_MILLIS = 200;

  private final Client client;
  private volatile Deadline nextSearch = Deadline.afterMillis(0);

  Recovery(Client client) {
    this.client = client;
  }

  /**
   * Corrects what the failure of a call shows to be out of date. Where that takes a second try of
   * the call, returns its answer. Otherwise throws the failure.
   */
  Object after(JedisException failure, byte[] key, Function<HeldConnection, Object> call) {
    Server<?> server = client.serverOf(key);
    // An interrupt closes the socket of a virtual thread, which says nothing about the server.
    if (server == null || Thread.currentThread().isInterrupted()) {
      throw failure;
    }
    if (JedisErrors.isBrokenConnection(failure)) {
      return afterBrokenConnection(failure, server, call);
    }
    if (!JedisErrors.isWrongServer(failure) || !nextSearch.passed()) {
      throw failure;
    }
    if (client.isCluster()) {
      renewSlots(server);
      Server<?> owner = client.serverOf(key);
      if (owner != null && !owner.equals(server)) {
        try (HeldConnection held = owner.borrowWithoutWaiting()) {
          return call.apply(held);
        }
      }
    }
    return onNewConnection(failure, server, call);
  }

  /** What broke one connection has usually broken the idle ones, and the subscription too. */
  private Object afterBrokenConnection(
      JedisException failure, Server<?> server, Function<HeldConnection, Object> call) {
    boolean hadIdle = server.dropIdleConnections();
    HintListener.leave(client, server);
    if (!JedisErrors.followsRetries(failure)) {
      if (client.isCluster() && nextSearch.passed()) {
        renewSlots(server);
      }
      throw failure;
    }
    // The client may have spent all of its tries, and all of the caller's time, on dead
    // connections.
    if (!hadIdle) {
      throw failure;
    }
    try (HeldConnection held = server.borrowWithoutWaiting()) {
      return call.apply(held);
    } catch (JedisConnectionException stillBroken) {
      throw failure;
    }
  }

  /**
   * Drops the pool's connections only if a new one is answered differently. A server that is merely
   * read-only costs the application none of them.
   */
  private Object onNewConnection(
      JedisException failure, Server<?> server, Function<HeldConnection, Object> call) {
    HeldConnection held;
    try {
      held = server.openOutsidePool();
    } catch (JedisException unreachable) {
      pause();
      throw failure;
    }
    boolean moved = true;
    try (held) {
      return call.apply(held);
    } catch (JedisConnectionException | JedisDataException second) {
      moved = second instanceof JedisDataException && !JedisErrors.isWrongServer(second);
      throw moved ? second : failure;
    } finally {
      if (moved) {
        Log.LOGGER.info("Redis has moved, so the connections to the old server are dropped");
        server.dropConnections();
        HintListener.leave(client, server);
      } else {
        pause();
      }
    }
  }

  /** Asks another node first, since the suspect may be cut off from the rest. */
  private void renewSlots(Server<?> suspect) {
    List<Server<?>> nodes = new ArrayList<>(client.servers());
    Collections.shuffle(nodes);
    nodes.remove(suspect);
    nodes.add(suspect);
    for (Server<?> node : nodes) {
      try (HeldConnection held = node.borrowWithoutWaiting()) {
        client.renewSlots(held);
        break;
      } catch (JedisConnectionException e) {
        Log.LOGGER.debug("A node did not give the slot map: {}", e.toString());
      }
    }
    pause();
  }

  private void pause() {
    nextSearch = Deadline.afterMillis(PAUSE_MILLIS);
  }
}
