package io.github.delayqueue;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.CommandObjects;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.providers.ConnectionProvider;

/** Runs a script and then WAIT, which counts only on the connection that wrote. */
final class ReplicaAcks {
  private final ScriptRunner runner;
  private final ConnectionProvider provider;
  private final CommandObjects commands;
  private final int replicas;
  private final int timeoutMillis;

  ReplicaAcks(ScriptRunner runner, int replicas, long timeoutMillis) {
    ConnectionProvider provider = JedisAccess.provider(runner.redis);
    CommandObjects commands = JedisAccess.commands(runner.redis);
    if (provider == null || commands == null) {
      throw new IllegalArgumentException(
          "replicaAcks needs a pooled, Sentinel or Cluster client of Jedis's own, but redis is a "
              + runner.redis.getClass().getName());
    }
    this.runner = runner;
    this.provider = provider;
    this.commands = commands;
    this.replicas = replicas;
    this.timeoutMillis = (int) Math.min(timeoutMillis, Integer.MAX_VALUE / 2);
  }

  @Nullable Object run(Script script, List<byte[]> keys, Args args, BooleanSupplier keepTrying) {
    return runner.retry(
        () -> {
          try {
            return runOnce(script, keys, args);
          } catch (JedisRedirectionException | JedisConnectionException e) {
            // Only a command that the cluster client routes itself makes it learn the new owner.
            runner.redis.exists(keys.get(0));
            throw e;
          }
        },
        keepTrying);
  }

  private @Nullable Object runOnce(Script script, List<byte[]> keys, Args args) {
    CommandObject<Object> bySha = commands.evalsha(script.sha, keys, args.list);
    try (Connection connection = provider.getConnection(bySha.getArguments())) {
      Object answer;
      try {
        answer = connection.executeCommand(bySha);
      } catch (JedisNoScriptException e) {
        answer = connection.executeCommand(commands.eval(script.source, keys, args.list));
      }
      long acks = await(connection);
      if (acks < replicas) {
        throw new DelayQueueException(
            String.format(
                "%s: %d of %d replicas acknowledged the add within %d ms; the primary has it, but a"
                    + " failover may lose it",
                runner.subject, acks, replicas, timeoutMillis),
            null,
            false);
      }
      return answer;
    }
  }

  private long await(Connection connection) {
    int socketTimeout = connection.getSoTimeout();
    connection.setSoTimeout(socketTimeout == 0 ? 0 : socketTimeout + timeoutMillis);
    try {
      return (Long)
          connection.executeCommand(
              new CommandArguments(Protocol.Command.WAIT).add(replicas).add(timeoutMillis));
    } finally {
      connection.setSoTimeout(socketTimeout);
    }
  }
}
