package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.RetryRule;
import io.github.delayqueue.internal.consume.LookResult;
import io.github.delayqueue.internal.store.ClaimTerms;
import io.github.delayqueue.internal.store.DequeueResult;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a worker may claim, and on what terms. It holds claims back for the circuit breaker,
 * and for an id that must run alone. Not thread-safe.
 */
final class ClaimGate {
  /** How often a worker that waits to become idle checks whether another has taken the id. */
  private static final long RECHECK_MILLIS = 250;

  private final Work work;
  private final RetryRule retry;
  private final CircuitBreaker breaker;

  /** Set while the breaker of a batch worker is open. */
  private @Nullable Probes probes;

  /** Looks and calls. */
  private int underWay;

  /** Whether a look is under way whose answer must come before any other claim. */
  private boolean awaitsAnswer;

  private @Nullable HandlerCall runsAlone;

  /** The shard whose next id needs an idle worker, or -1. */
  private int shardForIdleWorker = -1;

  private Deadline recheck = Deadline.afterMillis(0);

  ClaimGate(Work work, RetryRule retry) {
    this.work = work;
    this.retry = retry;
    breaker = new CircuitBreaker(retry);
  }

  /** The time until a claim is allowed, unless the end of a look or a call changes it. */
  long closedNanos() {
    if (awaitsAnswer || runsAlone != null) {
      return Long.MAX_VALUE;
    }
    return Math.max(
        probes == null ? 0 : probes.pauseNanos(),
        shardForIdleWorker >= 0 && underWay > 0 ? recheck.remainingNanos() : 0);
  }

  /** The shard that the next look must be at, or -1 for any. */
  int requiredShard() {
    return shardForIdleWorker;
  }

  ClaimTerms beginLook(int idleThreads) {
    boolean isIdle = shardForIdleWorker >= 0 && underWay == 0;
    OptionalDouble probePlace =
        probes == null ? OptionalDouble.empty() : OptionalDouble.of(probes.nextPlace());
    awaitsAnswer = shardForIdleWorker >= 0 || probePlace.isPresent();
    shardForIdleWorker = -1;
    underWay++;
    return new ClaimTerms(
        isIdle ? ClaimTerms.Claimant.IDLE_WORKER : ClaimTerms.Claimant.BUSY_WORKER,
        work.unit() == Work.Unit.TASK ? idleThreads : 0,
        work.next() != null,
        breaker.unsplitUntil(),
        probePlace);
  }

  /** Whether the look that has just begun holds all others back. */
  boolean isLookExclusive() {
    return awaitsAnswer;
  }

  /** The {@code found} is null if the look threw. */
  void endLook(boolean wasExclusive, @Nullable LookResult found, List<HandlerCall> calls) {
    awaitsAnswer &= !wasExclusive;
    underWay += calls.size() - 1;

    if (found == null) {
      return;
    }
    if (found.result().status() == DequeueResult.Status.NEEDS_IDLE_WORKER) {
      shardForIdleWorker = found.shard();
      recheck = Deadline.afterMillis(RECHECK_MILLIS);
    } else if (!calls.isEmpty()) {
      runsAlone = found.result().runsAlone() ? calls.get(0) : runsAlone;
      if (probes != null && calls.get(0).purpose == HandlerCall.Purpose.PROBE) {
        probes.began(calls.get(0));
      }
    }
  }

  boolean isBreakerOpen() {
    return breaker.isOpen();
  }

  /** Comes before the call is settled, and returns how to settle it. */
  Ending judge(HandlerCall call, Ending ending) {
    Ending judged = breaker.judge(call, ending);
    if (!breaker.isOpen()) {
      probes = null;
    } else if (probes == null && work.unit() == Work.Unit.BATCH) {
      probes = new Probes(retry);
    }
    return judged;
  }

  void endCall(HandlerCall call) {
    underWay--;
    runsAlone = call.equals(runsAlone) ? null : runsAlone;
    if (probes != null) {
      probes.ended(call);
    }
  }
}
