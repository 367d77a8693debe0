package io.github.delayqueue.internal.consume;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.HintSubscriber;
import io.github.delayqueue.internal.jedis.RedisGateway;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A queue's waiting rooms, one for each offset in use, and the hints that reach them. */
public final class WaitingRooms implements HintSubscriber {
  /** How long after its last wait a queue keeps listening. */
  private static final long LISTEN_ON_MILLIS = 60_000;

  private final RedisGateway redis;
  private final Settings settings;
  private final List<String> channels;
  private final Lifetime lifetime;

  /** The room of the queue's own offset stays; any other goes with its last waiter. */
  private final Map<Long, WaitingRoom> rooms = new ConcurrentHashMap<>();

  private final Map<WaitingRoom, Integer> waiters = new HashMap<>();
  private volatile Deadline listenUntil = Deadline.afterMillis(0);

  public WaitingRooms(
      RedisGateway redis, Settings settings, List<String> channels, Lifetime lifetime) {
    this.redis = redis;
    this.settings = settings;
    this.channels = channels;
    this.lifetime = lifetime;
  }

  synchronized WaitingRoom enter(long offsetMillis) {
    WaitingRoom room = rooms.computeIfAbsent(offsetMillis, key -> new WaitingRoom(key, settings));
    waiters.merge(room, 1, Integer::sum);
    listenUntil = Deadline.NONE;
    return room;
  }

  synchronized void leave(WaitingRoom room) {
    if (waiters.merge(room, -1, (count, one) -> count == 1 ? null : count - 1) == null
        && room.offsetMillis != settings.offsetMillis) {
      rooms.remove(room.offsetMillis);
    }
    if (waiters.isEmpty()) {
      listenUntil = Deadline.afterMillis(LISTEN_ON_MILLIS);
    }
  }

  /** Called by a waiter before it sleeps, so that a producer never takes a connection for hints. */
  void listen() {
    if (settings.hints) {
      redis.subscribe(this);
    }
  }

  /** Gives up the subscription now, not a minute later, if nobody waits or the queue is closed. */
  public void stopListening(Deadline deadline) {
    synchronized (this) {
      if (waiters.isEmpty()) {
        listenUntil = Deadline.afterMillis(0);
      }
    }
    redis.dropUnwantedSubscription(deadline);
  }

  /** Makes every waiter check whether its wait is over. */
  public void wakeAll() {
    rooms.values().forEach(WaitingRoom::wakeAll);
  }

  @Override
  public List<String> channels() {
    return channels;
  }

  @Override
  public boolean wantsHints() {
    return !lifetime.isClosed() && !listenUntil.passed();
  }

  @Override
  public void hint(int shard, long micros) {
    for (WaitingRoom room : rooms.values()) {
      room.lookWithin(shard, micros + room.offsetMillis * 1000);
    }
  }
}
