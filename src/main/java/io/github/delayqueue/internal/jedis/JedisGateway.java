package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Settings;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.Pool;

/**
 * Reaches Redis through the application's Jedis client or pool, for one queue or lock. The {@code
 * subject} is what messages are about, as in {@code queue "fleet"}.
 */
public final class JedisGateway implements RedisGateway {
  private final Client client;
  private final String subject;
  private final Recovery recovery;
  private final KeyPrefix prefix;

  public JedisGateway(UnifiedJedis redis, String subject) {
    this(new UnifiedClient(redis), subject);
  }

  public JedisGateway(Pool<Jedis> pool, String subject) {
    this(new PoolClient(pool), subject);
  }

  private JedisGateway(Client client, String subject) {
    this.client = client;
    this.subject = subject;
    recovery = new Recovery(client);
    prefix = new KeyPrefix(client);
  }

  /** Refuses settings that this client cannot serve, and warns of those that it makes pointless. */
  public void check(Settings settings) {
    if (settings.replicas > 0 && !client.lendsConnections()) {
      throw new IllegalArgumentException(
          "replicaAcks needs a pooled, Sentinel or Cluster client of Jedis's own, but redis is a "
              + client.identity().getClass().getName());
    }
    if (settings.shards > 1 && client.isCluster() && prefix.fixesTheSlot()) {
      Log.LOGGER.warn(
          "{}: the hash tag in the client's key prefix {} puts all {} shards in one Cluster slot",
          subject,
          prefix.quoted(),
          settings.shards);
    }
  }

  @Override
  public Object client() {
    return client.identity();
  }

  @Override
  public byte[] run(ScriptCall call) {
    return send(call, () -> runThroughPool(call), client::run);
  }

  @Override
  public byte[] runApart(ScriptCall call) {
    return send(
        call,
        () -> {
          Server<?> server = serverOf(call);
          if (server == null) {
            return runThroughClient(call);
          }
          try (HeldConnection held = server.borrowWithoutWaiting()) {
            return client.run(held, call);
          }
        },
        client::run);
  }

  @Override
  public byte[] runAndWait(ScriptCall call, int replicas, long timeoutMillis) {
    ReplicaWait wait = new ReplicaWait(client, subject, replicas, timeoutMillis);
    return send(
        call,
        () -> {
          Server<?> server = plainServerOf(call);
          try (HeldConnection held =
              server == null ? client.borrow(call.keys().get(0)) : server.borrow()) {
            return wait.run(held, call);
          }
        },
        wait::run);
  }

  /** The library borrows the connection itself, because the client's wait may never end. */
  private Object runThroughPool(ScriptCall call) {
    Server<?> server = plainServerOf(call);
    if (server == null) {
      return runThroughClient(call);
    }
    try (HeldConnection held = server.borrow()) {
      return client.run(held, call);
    } catch (JedisConnectionException | JedisRedirectionException e) {
      if (!client.isCluster() || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return ClusterRetryThread.run(() -> runThroughClient(call), e);
    }
  }

  private Object runThroughClient(ScriptCall call) {
    if (client.maySendTwice()) {
      call.beforeRepeat().run();
    }
    return client.run(call);
  }

  /**
   * Returns null if the client must borrow by itself. It is then unlikely to wait, because this
   * method has waited until its pool had a connection.
   */
  private @Nullable Server<?> plainServerOf(ScriptCall call) {
    Server<?> server = serverOf(call);
    if (server == null || client.isPlain()) {
      return server;
    } else if (!server.hasConnectionToGive()) {
      server.borrow().close();
    }
    return null;
  }

  private @Nullable Server<?> serverOf(ScriptCall call) {
    return client.serverOf(call.keys().get(0));
  }

  @Override
  public void subscribe(HintSubscriber subscriber) {
    HintListener.add(client, subscriber);
  }

  @Override
  public void dropUnwantedSubscription(Deadline deadline) {
    HintListener.dropUnwanted(client, deadline);
  }

  /**
   * {@code onConnection} does the work of {@code firstTry} on a connection that the recovery
   * chooses.
   */
  private byte[] send(
      ScriptCall call,
      Supplier<Object> firstTry,
      BiFunction<HeldConnection, ScriptCall, Object> onConnection) {
    List<Server<?>> servers = List.of();
    try {
      servers = client.servers();
      try {
        return (byte[]) firstTry.get();
      } catch (JedisException e) {
        Function<HeldConnection, Object> again =
            held -> {
              call.beforeRepeat().run();
              return onConnection.apply(held, call);
            };
        return (byte[]) recovery.after(e, call.keys().get(0), again);
      }
    } catch (JedisException e) {
      throw translate(e, call, servers);
    }
  }

  private DelayQueueException translate(
      JedisException error, ScriptCall call, List<Server<?>> serversAtStart) {
    if (JedisErrors.isFromClosingPool(error) && hasLeftOneOf(serversAtStart)) {
      return Failures.temporary(
          subject, "Redis is unreachable: the client has left the old primary", error);
    }
    if (JedisErrors.isCrossSlot(error) && prefix.separates(call)) {
      return Failures.lasting(
          subject,
          "the client's key prefix "
              + prefix.quoted()
              + " puts its keys in different Cluster slots; give the name a hash tag, as in {name}",
          error);
    }
    return JedisErrors.translate(subject, error);
  }

  /** A client that is closed itself has no open pool to go on with. */
  private boolean hasLeftOneOf(List<Server<?>> servers) {
    return servers.stream().anyMatch(Server::isClosed)
        && !client.servers().stream().allMatch(Server::isClosed);
  }
}
