package io.github.delayqueue.internal.work;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.SettleResult;
import io.github.delayqueue.internal.work.HandlerThread.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One call of a handler, from its claim to its settle. The handler's thread runs it, and a {@link
 * LeaseKeeper} watches its time. Whichever of them ends it first also settles it, except that a
 * task which has succeeded {@link #awaitsAck}.
 */
final class SupervisedCall {
  /** A handler that is stuck may still run in the later phases. */
  private enum Phase {
    UNDECIDED,
    SETTLING,
    /** A task has succeeded, and is left for {@link #ack}. */
    AWAITING_ACK,
    SETTLED
  }

  /** Hears of the end of the call before any listener does. */
  interface Observer {
    /** Returns how to settle the call, and adds to {@code news} what to tell the listeners. */
    default Ending judge(HandlerCall call, Ending ending, List<Runnable> news) {
      return ending;
    }

    default void settled(HandlerCall call) {}
  }

  final HeldLease lease;
  final HandlerThread thread;
  private final WorkContext context;
  private final Work work;
  private final HandlerCall call;
  private final RunningCalls.Call listed;
  private final Observer observer;
  private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.UNDECIDED);

  /** Closes when the worker gives the ids up, or they are settled. That ends all retries. */
  private final Lifetime holding = new Lifetime("the lease");

  /** What the observer has to tell the listeners. */
  private final List<Runnable> verdicts = new ArrayList<>();

  SupervisedCall(
      WorkContext context, Work work, HeldLease lease, HandlerCall call, Observer observer) {
    this.context = context;
    this.work = work;
    this.lease = lease;
    this.call = call;
    this.observer = observer;
    thread = new HandlerThread(work.maxHandlingMillis(), context.settings().leaseMillis);
    listed = context.running().new Call(lease, call.entries);
  }

  /**
   * Tells the listeners the {@code news} and runs the handler. Returns whether somebody else
   * interrupted the thread, whose flag is clear.
   */
  boolean run(Runnable news) {
    listed.begin();
    thread.enter();
    Ending ending;
    try {
      news.run();
      context.events().handedOut(call.entries, call.claim.cutoff());
      ending = call.run(Patience.UNLIMITED.whileOpen(holding), this::isStillHeld, thread);
    } catch (OutOfMemoryError | StackOverflowError inOurOwnCode) {
      ending = Ending.untried(call.entries);
    }
    boolean interrupted = thread.leave(ending.failure());
    if (work.unit() == Work.Unit.TASK
        && ending.equals(Ending.SUCCESS)
        && !thread.isReplaced()
        && beginSettling()) {
      phase.set(Phase.AWAITING_ACK);
      Ending unused = observer.judge(call, ending, verdicts);
      return interrupted;
    }
    // A failure that our own shutdown caused costs no attempt.
    Runnable results =
        end(hasFailedFor(StopReason.CLOSE, ending) ? Ending.untried(call.entries) : ending);
    call.tell(context.events());
    results.run();
    return Thread.interrupted() || interrupted;
  }

  boolean awaitsAck() {
    return phase.get() == Phase.AWAITING_ACK;
  }

  /** Acks tasks of one claim, and returns what to tell the listeners. */
  static Runnable ack(List<SupervisedCall> tasks) {
    Optional<SettleResult> settled;
    try {
      List<Entry> entries = tasks.stream().map(task -> task.call.entries.get(0)).toList();
      settled = tasks.get(0).settle(entries, Ending.SUCCESS);
    } finally {
      tasks.forEach(SupervisedCall::endSettling);
    }
    return () -> {
      for (int i = 0; i < tasks.size(); i++) {
        SupervisedCall task = tasks.get(i);
        task.call.tell(task.context.events());
        task.tell(settled.isPresent() ? Optional.of(settled.get().only(i)) : settled);
      }
    };
  }

  /** Gives the ids back with one try, whether or not the handler has begun. */
  void release() {
    holding.close();
    end(Ending.untried(call.entries)).run();
  }

  /** Fails the attempt of a handler that is still running. */
  void giveUp() {
    end(call.timedOut()).run();
  }

  /** The worker's time to close is nearly up. */
  void abandon() {
    thread.stopForClose();
    holding.close();
  }

  boolean isAbandoned() {
    return thread.stopReason() == StopReason.CLOSE && phase.get() == Phase.UNDECIDED;
  }

  boolean needsLease(long nowNanos) {
    return !holding.isClosed() && !hasHadTimeToCleanUp(nowNanos);
  }

  boolean mustBeGivenUp(long nowNanos) {
    return phase.get() == Phase.UNDECIDED && hasHadTimeToCleanUp(nowNanos);
  }

  /** Whether there is nothing left to watch. */
  boolean isOver() {
    return phase.get() == Phase.SETTLED && !thread.needsWatching();
  }

  /** Interrupts the handler once, if its time or its lease is over, and then returns why. */
  @Nullable String interruptIfDue(long nowNanos, long marginNanos) {
    if (lease.isOverBy(nowNanos + marginNanos)) {
      return thread.interrupt(StopReason.LOST_LEASE) ? "a handler lost its lease" : null;
    }
    return thread.overtimeMillis(nowNanos) >= 0 && thread.interrupt(StopReason.TIME_LIMIT)
        ? "a handler ran for over " + work.maxHandlingMillis() + " ms"
        : null;
  }

  private boolean hasHadTimeToCleanUp(long nowNanos) {
    return thread.overtimeMillis(nowNanos) >= context.settings().leaseMillis;
  }

  private boolean hasFailedFor(StopReason reason, Ending ending) {
    return thread.stopReason() == reason && ending.failure() != null;
  }

  /** A listener or a pause of the JVM may have outlasted the lease, and used up the interrupt. */
  private boolean isStillHeld() {
    thread.forgetInterrupt();
    try {
      long now = System.nanoTime();
      if (lease.isOverBy(now)) {
        List<Long> token = List.of(call.claim.token());
        lease.answered(
            now, !context.claims().renew(call.claim.shard(), token, Patience.ONE_TRY).isEmpty());
        thread.forgetInterrupt();
      }
      return !lease.isLost()
          && phase.get() == Phase.UNDECIDED
          && thread.stopReason() != StopReason.CLOSE;
    } catch (DelayQueueException unreachable) {
      return false;
    }
  }

  /** Settles the call unless another thread has, and returns what to tell the listeners. */
  private Runnable end(Ending ending) {
    if (!beginSettling()) {
      return () -> {};
    }
    Optional<SettleResult> settled;
    try {
      // What fails for lack of a lease says nothing about the handler's database.
      Ending judged =
          hasFailedFor(StopReason.LOST_LEASE, ending)
              ? ending
              : observer.judge(call, ending, verdicts);
      settled = settle(call.entries, judged);
    } finally {
      endSettling();
    }
    return () -> {
      if (ending.failure() != null) {
        context.events().handlerFailed(call.entries, ending.failure());
      }
      tell(settled);
    };
  }

  private boolean beginSettling() {
    listed.end();
    return phase.compareAndSet(Phase.UNDECIDED, Phase.SETTLING);
  }

  private Optional<SettleResult> settle(List<Entry> entries, Ending ending) {
    return new SettleLoop(context, call.claim, entries, work.unit()).settle(ending, holding);
  }

  private void endSettling() {
    holding.close();
    phase.set(Phase.SETTLED);
    observer.settled(call);
  }

  private void tell(Optional<SettleResult> settled) {
    settled.ifPresent(results -> results.tell(context.events()));
    verdicts.forEach(Runnable::run);
  }
}
