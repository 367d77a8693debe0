package io.github.delayqueue.internal.work;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.queue.Claims;
import io.github.delayqueue.internal.store.Events;
import io.github.delayqueue.internal.store.Settled;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One call of a handler, from its claim to its settle. The handler's thread runs it, and a {@link
 * LeaseKeeper} watches its time. Whichever of them ends it first also settles it.
 */
final class Handling {

  /** Hears of the end of the call before any listener does. */
  interface Observer {
    /** Returns how to settle the call, and adds to {@code news} what to tell the listeners. */
    default Ending judge(HandlerCall call, Ending ending, List<Runnable> news) {
      return ending;
    }

    default void settled(HandlerCall call) {}
  }

  final HeldLease lease;
  private final HandlerCall call;
  private final Claims claims;
  private final RunningCalls.Call running;
  private final Events events;
  private final Settler settler;
  private final Observer observer;
  private final long maxMillis;
  private final long leaseMillis;

  /** Closes when the worker gives the ids up, or they are settled. */
  private final Lifetime holding = new Lifetime("the lease");

  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile long startNanos;

  /** Set while the user's code runs, which is the only time that we may interrupt it. */
  private volatile @Nullable Thread thread;

  private boolean interruptedByUs;
  private volatile boolean lostItsLease;
  private volatile boolean abandoned;
  private volatile boolean replaced;

  Handling(WorkContext context, Work work, HeldLease lease, HandlerCall call, Observer observer) {
    this.lease = lease;
    this.call = call;
    this.observer = observer;
    claims = context.claims();
    running = context.running().new Call(lease, call.entries);
    events = context.events();
    settler = new Settler(context, call, work.unit());
    maxMillis = work.maxHandlingMillis();
    leaseMillis = context.settings().leaseMillis;
  }

  /**
   * Tells the listeners the {@code news} and runs the handler. Returns whether somebody else
   * interrupted the thread, whose flag is clear.
   */
  boolean run(Runnable news) {
    running.begin();
    startNanos = System.nanoTime();
    thread = Thread.currentThread();
    Ending ending;
    try {
      news.run();
      events.handedOut(call.entries, call.claim.cutoff());
      ending = call.run(Patience.UNLIMITED.whileOpen(holding), this::isStillHeld);
    } catch (OutOfMemoryError | StackOverflowError inOurOwnCode) {
      ending = Ending.untried(call.entries);
    }
    boolean interrupted;
    synchronized (this) {
      thread = null;

      interrupted =
          (Thread.interrupted() || ending.failure() instanceof InterruptedException)
              && !interruptedByUs;
    }
    // A failure that our own shutdown caused costs no attempt.
    end(abandoned && ending.failure() != null ? Ending.untried(call.entries) : ending);
    return Thread.interrupted() || interrupted;
  }

  /** Gives the ids back with one try, whether or not the handler has begun. */
  void release() {
    holding.close();
    end(Ending.untried(call.entries));
  }

  /** Fails the attempt of a handler that is still running. */
  void giveUp() {
    end(call.timedOut());
  }

  /** The worker's time to close is nearly up. */
  void abandon() {
    abandoned = true;
    holding.close();
  }

  boolean isAbandoned() {
    return abandoned && !ended.get();
  }

  boolean runsOnOneOf(Set<Thread> threads) {
    Thread current = thread;
    return current != null && threads.contains(current);
  }

  boolean needsLease(long nowNanos) {
    return !holding.isClosed() && overtimeMillis(nowNanos) < leaseMillis;
  }

  /** Whether the handler has had a whole lease time to clean up, and has not come back. */
  boolean mustBeGivenUp(long nowNanos) {
    return !ended.get() && overtimeMillis(nowNanos) >= leaseMillis;
  }

  /** Whether the handler ignores its interrupt, and no other thread has taken its place yet. */
  boolean needsReplacement(long nowNanos) {
    return !replaced
        && overtimeMillis(nowNanos) >= Math.min(leaseMillis, RunningCalls.STUCK_MILLIS);
  }

  /**
   * Lets the caller's thread take the handler's place, unless that has come back or been replaced.
   */
  synchronized boolean replace() {
    boolean takesPlace = thread != null && !replaced;
    replaced |= takesPlace;
    return takesPlace;
  }

  boolean isReplaced() {
    return replaced;
  }

  /** Whether there is nothing left to watch. */
  boolean isOver() {
    return ended.get() && holding.isClosed() && (thread == null || replaced || abandoned);
  }

  /** Interrupts the handler once, if its time or its lease is over, and then returns why. */
  synchronized @Nullable String interruptIfDue(long nowNanos, long marginNanos) {
    Thread current = thread;
    boolean hasNoLease = lease.isOverBy(nowNanos + marginNanos);
    if (current == null
        || interruptedByUs
        || abandoned
        || (!hasNoLease && overtimeMillis(nowNanos) < 0)) {
      return null;
    }
    interruptedByUs = true;
    lostItsLease = hasNoLease;
    call.setOverTime(!hasNoLease);
    current.interrupt();
    return hasNoLease ? "a handler lost its lease" : "a handler ran for over " + maxMillis + " ms";
  }

  /** A listener or a pause of the JVM may have outlasted the lease, and used up the interrupt. */
  private boolean isStillHeld() {
    forgetInterrupt();
    try {
      long now = System.nanoTime();
      if (lease.isOverBy(now)) {
        lease.answered(
            now,
            !claims
                .renew(call.claim.shard(), List.of(call.claim.token()), Patience.ONE_TRY)
                .isEmpty());
        forgetInterrupt();
      }
      return !lease.isLost() && !ended.get() && !abandoned;
    } catch (DelayQueueException unreachable) {
      return false;
    }
  }

  private synchronized void forgetInterrupt() {
    if (interruptedByUs) {
      interruptedByUs = false;
      lostItsLease = false;
      call.setOverTime(false);
      boolean unused = Thread.interrupted();
    }
  }

  /** How long the handler has run past its limit. It is negative unless it has, and still runs. */
  private long overtimeMillis(long nowNanos) {
    return thread == null ? -1 : TimeUnit.NANOSECONDS.toMillis(nowNanos - startNanos) - maxMillis;
  }

  private void end(Ending ending) {
    running.end();
    if (ended.getAndSet(true)) {
      return;
    }
    Optional<Settled> settled;
    List<Runnable> news = new ArrayList<>();
    try {
      // What fails for lack of a lease says nothing about the handler's database.
      boolean saysNothing = lostItsLease && ending.failure() != null;
      settled = settler.settle(saysNothing ? ending : observer.judge(call, ending, news), holding);
    } finally {
      holding.close();
      observer.settled(call);
    }
    if (ending.failure() != null) {
      events.handlerFailed(call.entries, ending.failure());
    }
    settled.ifPresent(results -> results.tell(events));
    news.forEach(Runnable::run);
  }
}
