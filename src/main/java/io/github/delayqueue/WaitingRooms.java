package io.github.delayqueue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.UnifiedJedis;

/** A queue's waiting rooms, one for each offset in use, and the hints that reach them. */
final class WaitingRooms implements HintListener.Subscriber {
  /** How long after its last wait a queue keeps listening. */
  private static final long LISTEN_ON_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final UnifiedJedis redis;
  private final Settings settings;
  private final List<String> channels;

  /** The room of the queue's own offset stays; any other goes with its last waiter. */
  private final Map<Long, WaitingRoom> rooms = new ConcurrentHashMap<>();

  private final Map<WaitingRoom, Integer> waiters = new HashMap<>();
  private volatile boolean occupied;
  private volatile boolean shut;
  private volatile long lastLeft;

  WaitingRooms(UnifiedJedis redis, Settings settings, List<String> channels) {
    this.redis = redis;
    this.settings = settings;
    this.channels = channels;
  }

  synchronized WaitingRoom enter(long offsetMillis) {
    WaitingRoom room = rooms.computeIfAbsent(offsetMillis, key -> new WaitingRoom(key, settings));
    waiters.merge(room, 1, Integer::sum);
    occupied = true;
    return room;
  }

  synchronized void leave(WaitingRoom room) {
    if (waiters.merge(room, -1, (count, one) -> count == 1 ? null : count - 1) == null
        && room.offsetMillis != settings.offsetMillis) {
      rooms.remove(room.offsetMillis);
    }
    lastLeft = System.nanoTime();
    occupied = !waiters.isEmpty();
  }

  /** Called by a waiter before it sleeps, so that a producer never takes a connection for hints. */
  void listen() {
    if (settings.hints) {
      HintListener.add(redis, this);
    }
  }

  /** Gives up the subscription now, not a minute later, if nobody waits or the queue is closed. */
  void stopListening(Deadline deadline) {
    HintListener.remove(redis, this, () -> shut || !occupied, deadline);
  }

  /** Ends every wait. A waiter that subscribes at this very moment is dropped again at once. */
  void shut() {
    shut = true;
    wakeAll();
  }

  void wakeAll() {
    rooms.values().forEach(WaitingRoom::wakeAll);
  }

  @Override
  public List<String> channels() {
    return channels;
  }

  @Override
  public boolean wantsHints() {
    return !shut && (occupied || System.nanoTime() - lastLeft < LISTEN_ON_NANOS);
  }

  @Override
  public void hint(int shard, long micros) {
    for (WaitingRoom room : rooms.values()) {
      room.lookWithin(shard, micros + room.offsetMillis * 1000);
    }
  }
}
