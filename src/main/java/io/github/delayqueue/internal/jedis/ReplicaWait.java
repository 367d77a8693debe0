package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.internal.base.Failures;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;

/** Runs a script and then WAIT, which counts only on the connection that wrote. */
record ReplicaWait(Client client, String subject, int replicas, long timeoutMillis) {

  Object run(HeldConnection held, ScriptCall call) {
    Object answer = client.run(held, call);
    int millis = (int) Math.min(timeoutMillis, Integer.MAX_VALUE / 2);
    long acks = await(held.connection(), millis);
    if (acks < replicas) {
      // Not transient: the add is stored, so the adds behind it must be sent and not share this.
      throw Failures.lasting(
          subject,
          String.format(
              "%d of %d replicas acknowledged the add within %d ms; the primary has it, but a"
                  + " failover may lose it",
              acks, replicas, millis));
    }
    return answer;
  }

  private long await(Connection connection, int millis) {
    int socketTimeout = connection.getSoTimeout();
    connection.setSoTimeout(socketTimeout == 0 ? 0 : socketTimeout + millis);
    try {
      return (Long)
          connection.executeCommand(
              new CommandArguments(Protocol.Command.WAIT).add(replicas).add(millis));
    } finally {
      connection.setSoTimeout(socketTimeout);
    }
  }
}
