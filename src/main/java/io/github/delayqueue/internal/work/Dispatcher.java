package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.consume.LookResult;
import io.github.delayqueue.internal.consume.WaitingWorker;
import io.github.delayqueue.internal.store.DequeueRequest;
import io.github.delayqueue.internal.store.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Gives a worker's threads their calls. One idle thread, the leader, waits until a shard is worth a
 * look. It then reserves idle threads, lets the next thread lead, and claims no more than the
 * reserved threads can start at once. So a worker never holds an id that another process could be
 * handling.
 *
 * <p>A task that has succeeded keeps a thread reserved until it is acked, but not always its own.
 * If a claimed task is still waiting for its thread to wake, the two threads swap their work. So a
 * few threads run a whole claim of quick tasks, and the others sleep on.
 */
final class Dispatcher implements SupervisedCall.Observer {
  /** What a thread is to do next. */
  sealed interface Job {}

  record Run(SupervisedCall call) implements Job {}

  /** Tasks of one claim that have succeeded. After the ack they go to {@link #acked}. */
  record Ack(List<SupervisedCall> tasks) implements Job {}

  private final WorkContext context;
  private final Work work;
  private final LeaseKeeper keeper;
  private final DequeueRequest request;
  private final Lifetime claiming = new Lifetime("the worker");
  private final WaitingWorker waiting;
  private final BreakerNews breakerNews;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition followers = lock.newCondition();
  private final Condition gateChanged = lock.newCondition();
  private final ClaimGate gate;

  /** Claimed calls. Until the worker stops, a thread is in {@link #next} for each of them. */
  private final Queue<SupervisedCall> ready = new ArrayDeque<>();

  /** The same for tasks that await their ack. It has room for all, so that adding cannot fail. */
  private final Queue<SupervisedCall> succeeded;

  /** The threads in {@link #next} that neither lead nor are reserved for a look or a call. */
  private int free;

  private boolean hasLeader;

  /** The shards with a look under way, and whether each has had another turn since. */
  private final Map<Integer, Boolean> looking = new HashMap<>();

  Dispatcher(WorkContext context, WorkerOptions options, LeaseKeeper keeper) {
    this.context = context;
    this.keeper = keeper;
    work = options.work();
    succeeded = new ArrayDeque<>(options.threads());
    request = context.claims().request(options.offsetMillis());
    breakerNews = new BreakerNews(context.events());
    gate = new ClaimGate(work, context.settings().retry);
    waiting = context.claims().waitingWorker(options.offsetMillis(), claiming);
  }

  boolean isStopped() {
    return claiming.isClosed() || context.queue().isClosed();
  }

  boolean isBreakerOpen() {
    lock.lock();
    try {
      return gate.isBreakerOpen();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Takes the thread's {@code last} task if that awaits its ack, and waits for a job. Returns null
   * once the worker has stopped, or when there is only {@code news} for the listeners, which must
   * not run while other threads are reserved.
   */
  @Nullable Job next(@Nullable SupervisedCall last, List<Runnable> news)
      throws InterruptedException {
    lock.lock();
    try {
      if (last == null) {
        free++;
      } else {
        succeeded.add(last);
      }
      while (ready.isEmpty() && succeeded.isEmpty()) {
        // After a stop, a thread that is still looking gives back by itself all that it claims.
        if (isStopped() || !news.isEmpty()) {
          free--;
          return null;
        } else if (free > 0 && !hasLeader) {
          claimForIdleThreads(news);
        } else {
          followers.awaitUninterruptibly();
        }
      }
      // After a stop, no other thread may be left to ack, and the ready calls are only given back.
      boolean acks = !succeeded.isEmpty() && (ready.isEmpty() || isStopped());
      return acks ? new Ack(takeSucceeded(succeeded.element().lease)) : new Run(ready.remove());
    } catch (InterruptedException | RuntimeException | Error e) {
      free--;
      throw e;
    } finally {
      wakeFollowerIfNeeded();
      lock.unlock();
    }
  }

  private List<SupervisedCall> takeSucceeded(HeldLease lease) {
    List<SupervisedCall> tasks =
        succeeded.stream().filter(task -> task.lease.equals(lease)).toList();
    succeeded.removeIf(task -> task.lease.equals(lease));
    return tasks;
  }

  /** Frees the threads that were reserved for these tasks, beside the one that acked them. */
  void acked(List<SupervisedCall> tasks) {
    lock.lock();
    try {
      free += tasks.size() - 1;
      wakeFollowerIfNeeded();
    } finally {
      lock.unlock();
    }
  }

  /** Sleeps, unless the worker stops. */
  void pause(long millis) throws InterruptedException {
    claiming.sleep(Deadline.afterMillis(millis));
  }

  void stop() {
    claiming.close();
    waiting.wakeAll();
    lock.lock();
    try {
      gateChanged.signal();
      followers.signalAll();
    } finally {
      lock.unlock();
    }
  }

  void leaveWaitingRoom(Deadline deadline) {
    waiting.leave(deadline);
  }

  private void wakeFollowerIfNeeded() {
    if (!ready.isEmpty() || !succeeded.isEmpty() || (free > 0 && !hasLeader)) {
      followers.signal();
    }
  }

  private void claimForIdleThreads(List<Runnable> news) throws InterruptedException {
    int shard;
    hasLeader = true;
    free--;
    try {
      shard = awaitTurn();
    } finally {
      hasLeader = false;
      free++;
    }
    // One look at a time, so that a shard whose node does not answer takes no more threads.
    if (shard >= 0 && !looking.merge(shard, false, (before, again) -> true)) {
      look(shard, news);
    }
  }

  /** Returns -1 if the caller should start again. */
  private int awaitTurn() throws InterruptedException {
    while (!isStopped() && (gate.closedNanos() > 0 || looking.containsKey(gate.requiredShard()))) {
      gateChanged.awaitNanos(gate.closedNanos() > 0 ? gate.closedNanos() : Long.MAX_VALUE);
    }
    if (isStopped() || gate.requiredShard() >= 0) {
      return isStopped() ? -1 : gate.requiredShard();
    }
    int shard;
    lock.unlock();
    try {
      shard = waiting.awaitTurn();
    } finally {
      lock.lock();
    }
    if (shard >= 0 && (gate.closedNanos() > 0 || gate.requiredShard() >= 0)) {
      waiting.passOn(shard);
      return -1;
    }
    return shard;
  }

  private void look(int shard, List<Runnable> news) {
    // A shard whose node does not answer must leave threads for the others.
    int share = context.settings().shards > 1 ? (free + 1) / 2 : free;
    int reserved =
        work.unit() == Work.Unit.TASK ? Math.min(share, context.settings().batchSize) : 1;
    DequeueRequest asked = request.withTerms(gate.beginLook(reserved));
    boolean isExclusive = gate.isLookExclusive();
    free -= reserved;
    wakeFollowerIfNeeded();
    LookResult found = null;
    lock.unlock();
    try {
      LookResult result = waiting.look(shard, asked);
      if (!result.news().isEmpty()) {
        news.add(() -> result.tell(context.events()));
      }
      result.throwFailure();
      found = result;
    } finally {
      lock.lock();
      if (Objects.requireNonNull(looking.remove(shard))) {
        waiting.passOn(shard);
      }
      List<HandlerCall> calls = found == null ? List.of() : makeReady(found, asked);
      free += reserved - calls.size();
      gate.endLook(isExclusive, found, calls);
      gateChanged.signal();
    }
  }

  private List<HandlerCall> makeReady(LookResult found, DequeueRequest asked) {
    Optional<Claim> claim = context.claims().claimOf(found, asked);
    if (claim.isEmpty()) {
      return List.of();
    }
    HeldLease lease = new HeldLease(claim.get(), context.settings());
    HandlerCall.Purpose purpose =
        asked.terms().probePlace().isPresent()
            ? HandlerCall.Purpose.PROBE
            : HandlerCall.Purpose.ATTEMPT;
    List<List<Entry>> parts =
        work.unit() == Work.Unit.TASK
            ? found.batch().stream().map(List::of).toList()
            : List.of(found.batch());
    List<HandlerCall> calls = new ArrayList<>();
    for (List<Entry> entries : parts) {
      HandlerCall call =
          new HandlerCall(work, context.settings().retry, claim.get(), entries, purpose);
      SupervisedCall supervised = new SupervisedCall(context, work, lease, call, this);
      calls.add(call);
      keeper.add(supervised);
      ready.add(supervised);
    }
    return calls;
  }

  @Override
  public Ending judge(HandlerCall call, Ending ending, List<Runnable> news) {
    lock.lock();
    try {
      boolean wasOpen = gate.isBreakerOpen();
      Ending judged = gate.judge(call, ending);
      if (wasOpen != gate.isBreakerOpen()) {
        breakerNews.changed();
        news.add(breakerNews::tell);
        gateChanged.signal();
      }
      return judged;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void settled(HandlerCall call) {
    lock.lock();
    try {
      gate.endCall(call);
      gateChanged.signal();
    } finally {
      lock.unlock();
    }
  }
}
