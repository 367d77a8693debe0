package io.github.delayqueue.internal.consume;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.RetryRule;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.NextRun;
import io.github.delayqueue.internal.store.Outcome;
import io.github.delayqueue.internal.store.SettleRequest;
import io.github.delayqueue.internal.store.SettleResult;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** A claimed batch, and which of its ids are settled. It tells no listener. Thread-safe. */
public final class Claim {
  private static final Chunks SCRIPTS = new Chunks(Checks.MAX_IDS_PER_COMMAND, 1 << 20);

  private final ZSetStore store;
  private final LookResult found;
  private final List<Entry> batch;
  private final RetryRule retry;
  private final long offsetMillis;
  private final ReentrantLock settling = new ReentrantLock();

  /** The entries that Redis has confirmed to be out of this lease. */
  private final Set<Entry> settled = ConcurrentHashMap.newKeySet();

  /** Whether some ids are extra runs or may have been treated apart, which ack.lua cannot see. */
  private volatile boolean touchedById;

  private volatile boolean extendedById;
  private volatile boolean finished;

  Claim(ZSetStore store, LookResult found, RetryRule retry, long offsetMillis) {
    this.store = store;
    this.found = found;
    this.retry = retry;
    this.offsetMillis = offsetMillis;
    batch = found.batch();
    for (Entry entry : batch) {
      if (entry.isExtraRun()) {
        touchedById = true;
      }
    }
  }

  public List<Entry> batch() {
    return batch;
  }

  public long token() {
    return batch.get(0).token();
  }

  public int shard() {
    return found.shard();
  }

  /** The server's time at the claim, less the offset. */
  public long cutoff() {
    return found.result().cutoff();
  }

  /** A {@link System#nanoTime} from which the lease lasts at least the lease time. */
  public long leasedNanos() {
    return found.leasedNanos();
  }

  /** The server's time now, as far as this process can tell, and never too early. */
  public long serverMillis() {
    return cutoff()
        + offsetMillis
        + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - leasedNanos())
        + 2;
  }

  public Backoff newBackoff() {
    return new Backoff(retry, offsetMillis);
  }

  public SettleResult ackAll(Patience patience) {
    settling.lock();
    try {
      if (touchedById || finished) {
        return settleAll(entry -> Outcome.ACK, patience);
      }
      boolean held = store.ack(batch, patience);
      finished = true;
      return held ? SettleResult.acked(batch) : SettleResult.notHeld(batch);
    } finally {
      settling.unlock();
    }
  }

  /** Settles every id that is not yet settled. If there is none, the lease has not held them. */
  public SettleResult settleAll(Function<Entry, Outcome> outcome, Patience patience) {
    settling.lock();
    try {
      List<Entry> open = unsettled();
      return open.isEmpty() ? SettleResult.notHeld(batch) : settle(open, outcome, patience);
    } finally {
      settling.unlock();
    }
  }

  public SettleResult settle(
      List<Entry> chosen, Function<Entry, Outcome> outcome, Patience patience) {
    settling.lock();
    try {
      if (finished) {
        return SettleResult.notHeld(chosen);
      }
      Map<Entry, Outcome> outcomes = new HashMap<>();
      chosen.forEach(entry -> outcomes.put(entry, outcome.apply(entry)));
      Map<Entry, Character> results = new HashMap<>();
      for (List<Entry> part :
          SCRIPTS.split(chosen, entry -> Objects.requireNonNull(outcomes.get(entry)).size())) {
        SettleRequest plan = plan(part, outcomes);
        confirm(plan, store.settle(List.of(plan), patience), results);
      }
      return SettleResult.of(chosen, results);
    } finally {
      settling.unlock();
    }
  }

  /** Stores how a series goes on if this attempt's lease expires. Returns whether it is held. */
  public boolean prepareLastRun(Entry entry, NextRun next, Patience patience) {
    Outcome outcome = Outcome.of(Outcome.Action.PREPARE_LAST_RUN, null).withNext(next);
    SettleRequest plan =
        new SettleRequest(
            List.of(entry),
            List.of(outcome),
            SettleRequest.Extent.PART,
            batch.size(),
            offsetMillis);
    return new SettleResult(plan.entries(), store.settle(List.of(plan), patience)).allHeld();
  }

  public boolean extendAll(long millis, Patience patience) {
    List<Entry> open = unsettled();
    return !open.isEmpty()
        && (extendedById
            ? store.extend(open, millis, patience)
            : !store.renew(List.of(token()), millis, patience).isEmpty());
  }

  public boolean extend(List<Entry> chosen, long millis, Patience patience) {
    touchedById = true;
    extendedById = true;
    return chosen.isEmpty() || (!finished && store.extend(chosen, millis, patience));
  }

  /**
   * What to send. The last call names the whole batch, so Redis itself sees whether the lease can
   * go.
   */
  SettleRequest plan(List<Entry> chosen, Map<Entry, Outcome> outcomes) {
    touchedById = true;
    Set<Entry> wanted = new HashSet<>(chosen);
    wanted.removeIf(settled::contains);
    boolean last = settled.size() + wanted.size() == batch.size();
    List<Entry> sent = last ? batch : chosen;
    List<Outcome> inOrder = new ArrayList<>(sent.size());
    for (Entry entry : sent) {
      inOrder.add(
          wanted.contains(entry) ? Objects.requireNonNull(outcomes.get(entry)) : Outcome.UNCHANGED);
    }
    return new SettleRequest(
        sent,
        inOrder,
        last ? SettleRequest.Extent.WHOLE_BATCH : SettleRequest.Extent.PART,
        batch.size(),
        offsetMillis);
  }

  /**
   * Takes Redis's answer to a plan, and puts the result of each id that it settled in {@code
   * byEntry}.
   */
  void confirm(SettleRequest plan, String results, Map<Entry, Character> byEntry) {
    for (int i = 0; i < plan.entries().size(); i++) {
      if (plan.outcomes().get(i).action() != Outcome.Action.LEAVE) {
        settled.add(plan.entries().get(i));
        byEntry.put(plan.entries().get(i), results.charAt(i));
      }
    }
    finished = plan.extent() == SettleRequest.Extent.WHOLE_BATCH;
  }

  private List<Entry> unsettled() {
    return finished ? List.of() : batch.stream().filter(entry -> !settled.contains(entry)).toList();
  }
}
