package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.LoopFailures;
import io.github.delayqueue.internal.base.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Keeps one {@link Subscription} for all the queues that wait on one Jedis client, and replaces it
 * when it fails or the client moves to another server. That takes two threads, and one connection
 * outside the client's pool. A lost hint costs latency, never an item, so nothing here reaches a
 * caller.
 */
final class HintListener {

  private static final long RECONNECT_MILLIS = 500;
  private static final long REFUSED_MILLIS = 30_000;

  /** How often to check that the client still uses the subscription's server. It takes no I/O. */
  private static final long CHECK_MILLIS = 1000;

  /** Guards itself, and each listener's arrivals and departures. */
  private static final IdentityHashMap<Object, HintListener> BY_CLIENT = new IdentityHashMap<>();

  private final Client client;
  private final Set<HintSubscriber> subscribers = ConcurrentHashMap.newKeySet();
  private final Semaphore changes = new Semaphore(0);
  private final Thread keeper = Threads.daemon(new Thread(this::keep), "hints");
  private volatile boolean stopped;

  /** Whether a subscriber has come since the last try began, so that a refusal may not cover it. */
  private volatile boolean newcomer;

  /** The subscription's server, until the client's calls find that it is the wrong one. */
  private volatile @Nullable Server<?> trusted;

  private boolean refusalLogged;
  private final LoopFailures failures = new LoopFailures("The listener for wake-up hints");

  private HintListener(Client client) {
    this.client = client;
  }

  static void add(Client client, HintSubscriber subscriber) {
    synchronized (BY_CLIENT) {
      HintListener listener =
          BY_CLIENT.computeIfAbsent(client.identity(), key -> new HintListener(client));
      if (!listener.subscribers.add(subscriber)) {
        return;
      }
      listener.newcomer = true;
      listener.changes.release();
      if (listener.keeper.getState() == Thread.State.NEW) {
        if (!Threads.tryStart(listener.keeper)) {
          // The waiter polls meanwhile, and asks again before its next sleep.
          BY_CLIENT.remove(client.identity());
        }
        return;
      }
    }
    // A channel that is subscribed already brings no confirmation to make up for a missed hint.
    for (int shard = 0; shard < subscriber.channels().size(); shard++) {
      subscriber.hint(shard, HintSubscriber.LOOK_NOW);
    }
  }

  /** If no subscriber wants hints, waits for the connection to close and the threads to end. */
  static void dropUnwanted(Client client, Deadline deadline) {
    HintListener listener;
    synchronized (BY_CLIENT) {
      listener = BY_CLIENT.get(client.identity());
      if (listener == null || !listener.stopIfUnwanted()) {
        return;
      }
    }
    listener.keeper.interrupt();
    Threads.join(List.of(listener.keeper), deadline);
  }

  /** If the client's subscription is on this server, makes it connect afresh. */
  static void leave(Client client, Server<?> server) {
    HintListener listener;
    synchronized (BY_CLIENT) {
      listener = BY_CLIENT.get(client.identity());
    }
    if (listener != null && server.equals(listener.trusted)) {
      listener.trusted = null;
      listener.changes.release();
    }
  }

  private boolean stopIfUnwanted() {
    synchronized (BY_CLIENT) {
      subscribers.removeIf(subscriber -> !subscriber.wantsHints());
      if (subscribers.isEmpty() && !stopped) {
        stopped = true;
        BY_CLIENT.remove(client.identity());
      }
      return stopped;
    }
  }

  private void keep() {
    while (!stopIfUnwanted()) {
      try {
        newcomer = false;
        pauseAfter(subscribeUntilFailure());
      } catch (InterruptedException e) {
        // An interrupt ends one subscription; whether another follows is for the subscribers to
        // say.
        Log.LOGGER.debug("The listener for wake-up hints was interrupted");
      } catch (RuntimeException | Error e) {
        failures.survive(e);
      }
    }
  }

  private void pauseAfter(String refusal) throws InterruptedException {
    if (!refusal.isEmpty() && !refusalLogged) {
      refusalLogged = true;
      Log.LOGGER.info(
          "No wake-up hints, so consumers look every maxPollInterval: {}", Log.escape(refusal));
    }
    // Without this, the signal of the failure itself would cut the pause short.
    changes.drainPermits();
    if (!stopped) {
      awaitChange(refusal.isEmpty() || newcomer ? RECONNECT_MILLIS : REFUSED_MILLIS);
    }
  }

  /** Returns why hints are not to be had, or nothing if trying again soon may help. */
  private String subscribeUntilFailure() throws InterruptedException {
    try {
      List<Server<?>> servers = new ArrayList<>(client.findPrimaries());
      // A Cluster client may have started while no node was up, and has no slot map yet.
      if (servers.isEmpty() && !client.isCluster()) {
        return "the client shows no pool to open a connection from";
      }
      // Every node of a Cluster passes on every hint.
      Collections.shuffle(servers);
      for (Server<?> server : servers) {
        Threads.checkInterrupt();
        trusted = server;
        try (Subscription subscription = new Subscription(server.openOutsidePool())) {
          return listen(subscription, server);
        } catch (JedisConnectionException e) {
          Log.LOGGER.debug("A server gave no wake-up hints: {}", e.toString());
        }
      }
      return "";
    } catch (RuntimeException e) {
      Log.LOGGER.debug("The subscription for wake-up hints failed: {}", e.toString());
      return e instanceof JedisDataException answer && !JedisErrors.isTemporary(answer)
          ? String.valueOf(answer.getMessage())
          : "";
    }
  }

  private String listen(Subscription subscription, Server<?> server) throws InterruptedException {
    subscription.start(this::deliver, changes::release);
    while (subscription.isAlive() && !stopIfUnwanted() && isInUse(server)) {
      Set<String> channels = new HashSet<>();
      subscribers.forEach(subscriber -> channels.addAll(subscriber.channels()));
      subscription.follow(channels);
      awaitChange(CHECK_MILLIS);
    }
    return subscription.refusal();
  }

  private boolean isInUse(Server<?> server) {
    List<Server<?>> listed = client.servers();
    return server.equals(trusted)
        && !server.isClosed()
        && (listed.isEmpty() || listed.contains(server));
  }

  private void awaitChange(long millis) throws InterruptedException {
    if (changes.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
      changes.drainPermits();
    }
  }

  private void deliver(String channel, long micros) {
    for (HintSubscriber subscriber : subscribers) {
      int shard = subscriber.channels().indexOf(channel);
      if (shard >= 0) {
        subscriber.hint(shard, micros);
      }
    }
  }
}
