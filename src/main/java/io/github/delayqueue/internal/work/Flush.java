package io.github.delayqueue.internal.work;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.queue.Controls;
import io.github.delayqueue.internal.queue.Inspector;
import io.github.delayqueue.internal.store.ClaimTerms;
import io.github.delayqueue.internal.store.Counts;
import io.github.delayqueue.internal.store.DequeueRequest;
import io.github.delayqueue.internal.store.ZSetStore;
import java.time.Duration;
import java.util.Optional;

/** Makes everything pending due, and helps to handle it until the queue is empty. */
public final class Flush {
  private static final long CHECK_MILLIS = 100;

  private final WorkContext context;
  private final Inspector inspector;
  private final Controls controls;
  private final long offsetMillis;
  private final Deadline deadline;

  /**
   * Only a pass before any handling cuts a backoff short, or a failing id would use up its attempts
   * at once.
   */
  private ZSetStore.Backoffs backoffs = ZSetStore.Backoffs.CUT_SHORT;

  private Deadline nextPass = Deadline.afterMillis(0);

  public Flush(
      WorkContext context,
      Inspector inspector,
      Controls controls,
      long offsetMillis,
      Deadline deadline) {
    this.context = context;
    this.inspector = inspector;
    this.controls = controls;
    this.offsetMillis = offsetMillis;
    this.deadline = deadline;
  }

  /** Returns true if the queue is empty, and false at the deadline. */
  public boolean run(Handler handler) throws InterruptedException {
    Work work = new Work(handler, Work.Unit.BATCH, null, Work.DEFAULT_MAX_HANDLING_MILLIS);
    LeaseKeeper keeper = new LeaseKeeper(context, work, stuck -> {});
    try {
      return Patience.until(deadline)
          .retry(
              () -> handleUntilEmpty(work, keeper),
              (tries, failure) -> context.events().retrying(failure));
    } catch (DelayQueueException e) {
      Threads.checkInterrupt();
      throw e;
    } finally {
      keeper.close(deadline);
    }
  }

  private boolean handleUntilEmpty(Work work, LeaseKeeper keeper) throws InterruptedException {
    for (boolean firstRound = true; ; firstRound = false) {
      Counts counts = inspector.stats(offsetMillis);
      if (counts.pending() + counts.inFlight() + counts.waiting() == 0) {
        return true;
      } else if (!firstRound && deadline.passed()) {
        return false;
      } else if (counts.due() < counts.pending() + counts.waiting()
          && nextPass.passed()
          && !makeDue()) {
        return false;
      }
      backoffs = ZSetStore.Backoffs.KEEP;
      handleDue(work, keeper);
    }
  }

  /** Returns false if the lock stayed held until the deadline. */
  private boolean makeDue() throws InterruptedException {
    Optional<Duration> took = controls.makeAllDue(offsetMillis, backoffs, deadline);
    // Ids in backoff are passed over again and again, which must leave the workers most of the
    // time.
    took.ifPresent(time -> nextPass = Deadline.after(time.multipliedBy(4)));
    return took.isPresent();
  }

  private void handleDue(Work work, LeaseKeeper keeper) throws InterruptedException {
    DequeueRequest request =
        context
            .claims()
            .request(offsetMillis)
            .withLinger(0)
            .withTerms(ClaimTerms.of(ClaimTerms.Claimant.FLUSH));
    Optional<Claim> claim = context.claims().await(request, deadline.within(CHECK_MILLIS));
    while (claim.isPresent()) {
      handle(claim.get(), work, keeper);
      claim = deadline.passed() ? Optional.empty() : context.claims().now(request);
    }
  }

  private void handle(Claim claim, Work work, LeaseKeeper keeper) throws InterruptedException {
    HandlerCall call =
        new HandlerCall(
            work, context.settings().retry, claim, claim.batch(), HandlerCall.Purpose.ATTEMPT);
    HeldLease lease = new HeldLease(claim, context.settings());
    SupervisedCall supervised =
        new SupervisedCall(context, work, lease, call, new SupervisedCall.Observer() {});
    keeper.add(supervised);
    try {
      keeper.ensureWatched(supervised);
      if (supervised.run(() -> {})) {
        throw new InterruptedException();
      }
    } finally {
      keeper.remove(supervised);
    }
  }
}
