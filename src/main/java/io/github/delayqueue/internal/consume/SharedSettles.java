package io.github.delayqueue.internal.consume;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.store.Outcome;
import io.github.delayqueue.internal.store.SettleRequest;
import io.github.delayqueue.internal.store.SettleResult;
import io.github.delayqueue.internal.store.ZSetStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets the tasks that end together in one shard share a script. One thread at a time sends what has
 * gathered, its own tasks included, and then leaves the sending to the next that waits.
 */
final class SharedSettles {
  /**
   * A task takes up to eight arguments, and its lease may name 1,000 ids. A request stays under
   * 3,999.
   */
  private static final int MAX_ARGUMENTS = 3900;

  private static final int MAX_BYTES = 1 << 20;

  private static final class Request {
    final Claim claim;
    final List<Entry> entries;
    final Outcome outcome;
    final Thread thread = Thread.currentThread();
    final CompletableFuture<Map<Entry, Character>> result = new CompletableFuture<>();
    volatile boolean sendsNext;

    Request(Claim claim, List<Entry> entries, Outcome outcome) {
      this.claim = claim;
      this.entries = entries;
      this.outcome = outcome;
    }
  }

  private final ZSetStore store;
  private final ArrayDeque<Request> waiting = new ArrayDeque<>();
  private boolean hasSender;

  SharedSettles(ZSetStore store) {
    this.store = store;
  }

  SettleResult settle(Claim claim, List<Entry> entries, Outcome outcome, Patience patience) {
    Request request = new Request(claim, entries, outcome);
    synchronized (this) {
      waiting.add(request);
      request.sendsNext = !hasSender;
      hasSender = true;
    }
    boolean interrupted = false;
    while (!request.result.isDone() && !request.sendsNext) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (request.sendsNext) {
      sendAndPassOn(patience);
    }
    try {
      return SettleResult.of(entries, request.result.join());
    } catch (CompletionException e) {
      throw Failures.onThisThread(Objects.requireNonNull(e.getCause()));
    }
  }

  private void sendAndPassOn(Patience patience) {
    List<Request> group = takeGroup();
    try {
      Map<Entry, Character> results = send(group, patience);
      group.forEach(request -> request.result.complete(results));
    } catch (RuntimeException | Error e) {
      // The sender's interrupt is no reason for the others to give up.
      boolean isOwn = Thread.currentThread().isInterrupted();
      Throwable shared =
          isOwn ? Failures.temporary("a settle", "its sender was interrupted", e) : e;
      group.get(0).result.completeExceptionally(e);
      group.forEach(request -> request.result.completeExceptionally(shared));
    } finally {
      passOn(group);
    }
  }

  private void passOn(List<Request> group) {
    group.subList(1, group.size()).forEach(request -> LockSupport.unpark(request.thread));
    synchronized (this) {
      hasSender = !waiting.isEmpty();
      if (hasSender) {
        waiting.element().sendsNext = true;
        LockSupport.unpark(waiting.element().thread);
      }
    }
  }

  private synchronized List<Request> takeGroup() {
    List<Request> group = new ArrayList<>();
    Set<Claim> claims = new HashSet<>();
    long arguments = 0;
    long bytes = 0;
    long ids = 0;
    while (!waiting.isEmpty()) {
      Request next = waiting.element();
      arguments += 2 + (claims.add(next.claim) ? 5 + next.claim.batch().size() : 0);
      ids += next.entries.size();
      for (Entry entry : next.entries) {
        bytes += next.outcome.size() + (entry.payload() == null ? 0 : entry.payload().length);
      }
      if (!group.isEmpty()
          && (arguments > MAX_ARGUMENTS || bytes > MAX_BYTES || ids > Checks.MAX_IDS_PER_COMMAND)) {
        break;
      }
      group.add(waiting.remove());
    }
    return group;
  }

  private Map<Entry, Character> send(List<Request> group, Patience patience) {
    Map<Claim, Map<Entry, Outcome>> byClaim = new LinkedHashMap<>();
    for (Request request : group) {
      Map<Entry, Outcome> outcomes =
          byClaim.computeIfAbsent(request.claim, claim -> new LinkedHashMap<>());
      request.entries.forEach(entry -> outcomes.putIfAbsent(entry, request.outcome));
    }
    List<SettleRequest> plans = new ArrayList<>();
    byClaim.forEach(
        (claim, outcomes) -> plans.add(claim.plan(List.copyOf(outcomes.keySet()), outcomes)));
    String answer = store.settle(plans, patience);
    Map<Entry, Character> results = new HashMap<>();
    Iterator<Claim> claims = byClaim.keySet().iterator();
    int from = 0;
    for (SettleRequest plan : plans) {
      claims.next().confirm(plan, answer.substring(from, from + plan.entries().size()), results);
      from += plan.entries().size();
    }
    return results;
  }
}
