package io.github.delayqueue.internal.jedis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Threads;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.csc.CacheConnection;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * One subscribed connection. Its owner writes, and a thread of its own reads.
 *
 * <p>Jedis's own subscriber can return a connection to the application's pool with replies still to
 * come, blocks for ever on a half-open connection, and ends at the first denied channel. So this
 * speaks the protocol itself: reads time out unless pings are answered. The connection is its own,
 * and no pool ever sees it.
 */
final class Subscription implements AutoCloseable {
  static final long PING_MILLIS = 3000;
  private static final int SILENCE_MILLIS = 5000;
  private static final long ASK_AGAIN_MILLIS = 30_000;

  /** Any other message, such as one from a producer in another language, means "look now". */
  private static final Pattern MICROS = Pattern.compile("-?\\d{1,15}");

  private final HeldConnection held;
  private final Connection connection;
  private final Set<String> requested = new HashSet<>();
  private final Set<String> confirmed = ConcurrentHashMap.newKeySet();
  private List<Thread> reader = List.of();
  private Deadline nextPing = Deadline.afterMillis(PING_MILLIS);
  private Deadline askAgain = Deadline.afterMillis(ASK_AGAIN_MILLIS);
  private volatile int asked;
  private volatile boolean alive;
  private volatile String refusal = "";

  Subscription(HeldConnection held) {
    this.held = held;
    connection = held.connection();
  }

  void start(ObjLongConsumer<String> onHint, Runnable onChange) {
    connection.setSoTimeout(SILENCE_MILLIS);
    if (connection instanceof CacheConnection) {
      // In Jedis 5.2 such a connection drops every push of RESP3. In RESP2 a message is no push.
      connection.sendCommand(Protocol.Command.HELLO, "2");
      connection.getOne();
    }
    alive = true;
    reader = List.of(Threads.daemon(new Thread(() -> read(onHint, onChange)), "hint-reader"));
    if (!Threads.tryStart(reader.get(0))) {
      alive = false;
    }
  }

  boolean isAlive() {
    return alive;
  }

  /** Why the connection is of no use, or nothing if it merely broke. */
  String refusal() {
    return refusal;
  }

  /** Subscribes to exactly these channels, and pings when that is due. */
  void follow(Set<String> channels) {
    if (askAgain.passed()) {
      askAgain = Deadline.afterMillis(ASK_AGAIN_MILLIS);
      requested.retainAll(confirmed);
    }
    asked = channels.size();
    // One command a channel, because an ACL that denies one refuses the whole command.
    for (String channel : channels) {
      if (requested.add(channel)) {
        connection.sendCommand(Protocol.Command.SUBSCRIBE, channel);
      }
    }
    for (String channel : Set.copyOf(requested)) {
      if (!channels.contains(channel)) {
        requested.remove(channel);
        connection.sendCommand(Protocol.Command.UNSUBSCRIBE, channel);
      }
    }
    // A little early is on time: the owner's sleep and this deadline start a moment apart.
    if (nextPing.remainingNanos() < PING_MILLIS * 1_000_000 / 10) {
      nextPing = Deadline.afterMillis(PING_MILLIS);
      connection.sendCommand(Protocol.Command.PING);
    }
    // Reading no replies is the one public way to flush.
    connection.getMany(0);
  }

  private void read(ObjLongConsumer<String> onHint, Runnable onChange) {
    try {
      for (int errors = 0; alive; ) {
        try {
          if (connection.getUnflushedObject() instanceof List<?> push && push.size() == 3) {
            dispatch(push, onHint);
          }
        } catch (JedisDataException denied) {
          // Such as BUSY. What it refused is asked for again on the next connection.
          if (JedisErrors.isTemporary(denied)) {
            throw denied;
          }
          // The other channels of a first request may still be granted.
          if (confirmed.isEmpty() && ++errors >= asked) {
            refusal = String.valueOf(denied.getMessage());
            return;
          }
        }
      }
    } catch (RuntimeException e) {
      if (alive) {
        Log.LOGGER.debug("The connection for wake-up hints failed", e);
      }
    } finally {
      alive = false;
      onChange.run();
    }
  }

  private void dispatch(List<?> push, ObjLongConsumer<String> onHint) {
    String channel = text(push.get(1));
    switch (text(push.get(0))) {
      case "subscribe" -> {
        confirmed.add(channel);
        // Hints sent before this moment are lost.
        onHint.accept(channel, HintSubscriber.LOOK_NOW);
      }
      case "unsubscribe" -> confirmed.remove(channel);
      case "message" -> {
        String micros = text(push.get(2));
        onHint.accept(
            channel,
            MICROS.matcher(micros).matches() ? Long.parseLong(micros) : HintSubscriber.LOOK_NOW);
      }
      default -> {}
    }
  }

  private static String text(@Nullable Object value) {
    return value instanceof byte[] bytes ? new String(bytes, UTF_8) : "";
  }

  @Override
  public void close() {
    alive = false;
    held.close();
    boolean interrupted = Thread.interrupted();
    Threads.join(reader, Deadline.afterMillis(SILENCE_MILLIS));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
