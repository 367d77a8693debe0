package io.github.delayqueue.internal.work;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Outcome;
import io.github.delayqueue.internal.store.SettleResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Settles the ids of one handler call, or of tasks that ended alike, and keeps trying through an
 * outage.
 */
final class SettleLoop {
  private static final long RETRY_MILLIS = 100;

  private final WorkContext context;
  private final Claim claim;
  private final List<Entry> entries;
  private final Work.Unit unit;

  SettleLoop(WorkContext context, Claim claim, List<Entry> entries, Work.Unit unit) {
    this.context = context;
    this.claim = claim;
    this.entries = entries;
    this.unit = unit;
  }

  /**
   * Tries for one lease time, while {@code holding} is open. After an interrupt, whose flag stays
   * set, it makes one more try. Returns nothing if Redis has not answered.
   */
  Optional<SettleResult> settle(Ending ending, Lifetime holding) {
    Patience patience =
        Patience.until(Deadline.afterMillis(context.settings().leaseMillis))
            .whileOpen(holding)
            .whileOpen(context.queue());
    AtomicBoolean isRepeat = new AtomicBoolean();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          SettleResult settled =
              patience.retry(
                  () -> send(ending, Patience.UNLIMITED.whileOpen(holding)),
                  (tries, outage) -> {
                    isRepeat.set(true);
                    Thread.sleep(RETRY_MILLIS);
                  });
          // A repeat also finds nothing held when the try before it went through.
          if (!settled.allHeld() && !isRepeat.get() && !interrupted && !holding.isClosed()) {
            context.events().leaseLost("a lease was reclaimed while its handler ran");
          }
          return Optional.of(settled);
        } catch (InterruptedException e) {
          // The flag is clear now, and the loop makes the last try.
        } catch (DelayQueueException e) {
          if (!Thread.interrupted()) {
            context.events().leaseLost("a lease could not be settled (" + e.getMessage() + ")");
            return Optional.empty();
          }
        }
        interrupted = true;
        patience = Patience.ONE_TRY;
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private SettleResult send(Ending ending, Patience patience) {
    try {
      // Several tasks that make up a whole claim are acked much more cheaply as a batch.
      boolean isWholeClaim = entries.size() > 1 && entries.size() == claim.batch().size();
      if (unit == Work.Unit.TASK && !isWholeClaim) {
        Outcome outcome = ending.outcomeOf(entries.get(0));
        return context.claims().settleShared(claim, entries, outcome, patience);
      }
      return ending.outcomes().isEmpty()
          ? claim.ackAll(patience)
          : claim.settleAll(ending::outcomeOf, patience);
    } catch (DelayQueueException e) {
      context.events().errorLater(e);
      throw e;
    }
  }
}
