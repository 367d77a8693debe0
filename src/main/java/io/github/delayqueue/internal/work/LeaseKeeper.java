package io.github.delayqueue.internal.work;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.DaemonPool;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.LoopFailures;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.base.Uninterruptibly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renews the leases that a worker or a flush has in hand, and watches the time of each handler.
 *
 * <p>One thread checks the calls in hand a few times a second, and ends when there has been none
 * for a while. It never waits for Redis or for the user's code. Each shard's renewals go out
 * together on a thread of their own, so a node that does not answer holds up no other.
 */
final class LeaseKeeper {
  private static final long IDLE_MILLIS = 2000;

  /** Work that may block, because it runs a logger or the user's thread factory. */
  private enum Chore {
    LOG,
    REPLACE
  }

  private final WorkContext context;
  private final long tickMillis;
  private final Consumer<SupervisedCall> replaceThread;
  private final DaemonPool threads = DaemonPool.withoutQueue("keeper", Integer.MAX_VALUE);
  private final Set<SupervisedCall> inHand = ConcurrentHashMap.newKeySet();

  /** The tasks on threads of their own: a shard's renewals, a call that is given up, or a chore. */
  private final Set<Object> running = ConcurrentHashMap.newKeySet();

  private volatile boolean isWatching;
  private final LoopFailures failures = new LoopFailures("The thread that renews leases");
  private final Lifetime wanted = new Lifetime("the keeper");

  /** {@code replaceThread} tries to start a thread in place of a stuck handler's. */
  LeaseKeeper(WorkContext context, Work work, Consumer<SupervisedCall> replaceThread) {
    this.context = context;
    this.replaceThread = replaceThread;
    tickMillis =
        Math.max(
            1,
            Math.min(
                100, Math.min(context.settings().leaseMillis / 24, work.maxHandlingMillis() / 10)));
  }

  void add(SupervisedCall supervised) {
    inHand.add(supervised);
  }

  /** Comes just before the handler. If no thread can renew its lease, releases it and throws. */
  void ensureWatched(SupervisedCall supervised) {
    if (!isWatching && !startWatching()) {
      supervised.release();
      throw Failures.noThread(context.queue().subject());
    }
  }

  private synchronized boolean startWatching() {
    isWatching = isWatching || threads.execute(this::watch);
    return isWatching;
  }

  void remove(SupervisedCall supervised) {
    inHand.remove(supervised);
  }

  List<SupervisedCall> inHand() {
    return List.copyOf(inHand);
  }

  /** Releases the abandoned calls, off the caller's thread so that it can keep its deadline. */
  void releaseAbandoned() {
    Queue<SupervisedCall> abandoned =
        inHand.stream()
            .filter(SupervisedCall::isAbandoned)
            .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
    for (int i = Math.min(abandoned.size(), 16); i > 0; i--) {
      threads.execute(
          () ->
              Stream.generate(abandoned::poll)
                  .takeWhile(Objects::nonNull)
                  .forEach(SupervisedCall::release));
    }
  }

  /**
   * Waits for the keeper's threads, unless a handler that closed its own worker still needs them.
   */
  void close(Deadline deadline) {
    wanted.close();
    threads.stopKeepingThreads();
    if (inHand.stream()
        .allMatch(
            supervised -> supervised.isAbandoned() || !supervised.needsLease(System.nanoTime()))) {
      // A task may start another just before it ends.
      Threads.join(threads.liveThreads(), deadline);
      Threads.join(threads.liveThreads(), deadline);
    }
  }

  private void watch() {
    do {
      try {
        watchUntilIdle();
      } catch (RuntimeException | Error e) {
        failures.survive(e);
      }
    } while (goesOnWatching());
  }

  private void watchUntilIdle() {
    Deadline idle = Deadline.afterMillis(IDLE_MILLIS);
    while (!inHand.isEmpty() || !(idle.passed() || wanted.isClosed())) {
      if (!inHand.isEmpty()) {
        idle = Deadline.afterMillis(IDLE_MILLIS);
        checkCallsInHand();
      }
      sleep();
    }
  }

  private synchronized boolean goesOnWatching() {
    // Whoever adds a call after the check below finds that nobody watches.
    isWatching = false;
    isWatching = !inHand.isEmpty();
    return isWatching;
  }

  private void sleep() {
    Uninterruptibly.await(
        () -> {
          if (wanted.isClosed()) {
            Thread.sleep(Math.min(tickMillis, 10));
          } else {
            wanted.sleep(Deadline.afterMillis(tickMillis));
          }
        });
  }

  private void checkCallsInHand() {
    long now = System.nanoTime();
    Map<Integer, Set<HeldLease>> dueByShard = new HashMap<>();
    List<SupervisedCall> stuck = new ArrayList<>();
    for (SupervisedCall supervised : inHand) {
      HeldLease lease = supervised.lease;
      // The margin is there because the next check would be too late.
      String why = supervised.interruptIfDue(now, TimeUnit.MILLISECONDS.toNanos(tickMillis));
      if (why != null) {
        startOnce(Chore.LOG, () -> context.events().leaseLost(why + " and is interrupted"));
      }
      if (supervised.needsLease(now) && lease.needsRenewal(now)) {
        dueByShard.computeIfAbsent(lease.claim.shard(), shard -> new HashSet<>()).add(lease);
      }
      if (supervised.thread.needsReplacement(now)) {
        stuck.add(supervised);
      }
      if (supervised.mustBeGivenUp(now)) {
        startOnce(supervised, supervised::giveUp);
      }
    }
    if (!stuck.isEmpty()) {
      startOnce(Chore.REPLACE, () -> stuck.forEach(replaceThread));
    }
    inHand.removeIf(SupervisedCall::isOver);
    dueByShard.forEach(
        (shard, leases) -> startOnce(shard, () -> renew(shard, List.copyOf(leases))));
  }

  private void renew(int shard, List<HeldLease> leases) {
    try {
      for (List<HeldLease> part :
          new Chunks(Checks.MAX_IDS_PER_COMMAND, 0).split(leases, lease -> 0)) {
        long sent = System.nanoTime();
        part.forEach(lease -> lease.asked(sent));
        List<Long> tokens = part.stream().map(lease -> lease.claim.token()).toList();
        Set<Long> held =
            context.claims().renew(shard, tokens, Patience.UNLIMITED.whileOpen(wanted));
        part.forEach(lease -> lease.answered(sent, held.contains(lease.claim.token())));
      }
    } catch (DelayQueueException e) {
      startOnce(Chore.LOG, () -> context.events().retrying(e));
      context.events().errorLater(e);
    }
  }

  /** Starts the task unless one with this key is running. Without a thread, the next check does. */
  private void startOnce(Object key, Runnable task) {
    Runnable once =
        () -> {
          try {
            task.run();
          } finally {
            running.remove(key);
          }
        };
    if (running.add(key) && !threads.execute(once)) {
      running.remove(key);
    }
  }
}
