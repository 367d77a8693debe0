package io.github.delayqueue.internal.jedis;

import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** A connection that the library holds, and the way to give it up. */
record HeldConnection(Connection connection, Runnable release) implements AutoCloseable {

  /** Runs a script with its keys as they are, and so without a client's key prefix. */
  Object run(ScriptCall call) {
    try {
      return send(Protocol.Command.EVALSHA, call.sha(), call);
    } catch (JedisNoScriptException e) {
      return send(Protocol.Command.EVAL, call.source(), call);
    }
  }

  private Object send(Protocol.Command command, byte[] script, ScriptCall call) {
    CommandArguments words = new CommandArguments(command);
    words.add(uncopied(script)).add(call.keys().size());
    call.keys().forEach(key -> words.add(uncopied(key)));
    call.args().forEach(arg -> words.add(uncopied(arg)));
    return connection.executeCommand(words);
  }

  /** Jedis copies every array that it is given, which is a third of a lone add's work in Java. */
  private static Rawable uncopied(byte[] word) {
    return () -> word;
  }

  @Override
  public void close() {
    release.run();
  }
}
