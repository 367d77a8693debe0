package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.work.Handler;
import io.github.delayqueue.internal.work.Work;
import io.github.delayqueue.internal.work.WorkerLoop;
import io.github.delayqueue.internal.work.WorkerOptions;
import io.github.delayqueue.internal.work.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Threads that claim ids and pass them to a {@link BatchHandler} or a {@link TaskHandler}, with
 * at-least-once delivery. This class is thread-safe.
 *
 * <p>A worker renews the lease while the handler runs. It acks the ids if the handler returns, and
 * retries them if it throws. A handler is interrupted when its lease expires, even if Redis is
 * unreachable.
 *
 * <p>A worker keeps running through Redis outages and handler errors. It logs them and reports them
 * to the queue's listeners. It stops only when you {@linkplain #close close} it or its queue.
 */
public final class Worker implements AutoCloseable {
  private final WorkerLoop loop;

  private Worker(WorkerLoop loop) {
    this.loop = loop;
  }

  /**
   * Tells whether the worker still claims ids.
   *
   * @return true until the worker or its queue begins to close
   */
  public boolean isRunning() {
    return loop.isRunning();
  }

  /** Closes the worker with a timeout of 30 seconds. */
  @Override
  public void close() {
    close(Workers.CLOSE_TIMEOUT);
  }

  /**
   * Stops claiming, and lets the handlers finish their current batches. Shortly before the timeout
   * it interrupts those that still run, and releases their batches.
   *
   * <p>This method returns by the timeout. If the calling thread is interrupted, it returns early,
   * and the thread's interrupt flag stays set. A worker thread is left running only if it ignores
   * interrupts. Such a thread ends when its handler or its socket read ends.
   *
   * @param timeout the longest time that this call may take
   */
  public void close(Duration timeout) {
    loop.close(Deadline.after(timeout));
  }

  /**
   * The settings of a worker. Each method throws at once if its value is bad. This class is
   * thread-safe.
   */
  public static final class Builder {
    private final Workers workers;
    private final Handler handler;
    private final Work.Unit unit;
    private final long offsetMillis;
    private final QueueKind kind;
    private @Nullable Function<Entry, OptionalLong> next;
    private int threads = 1;
    private long maxHandlingMillis = Work.DEFAULT_MAX_HANDLING_MILLIS;
    private ThreadFactory factory =
        task -> {
          Thread thread = new Thread(task, Threads.name("worker"));
          thread.setDaemon(false);
          return thread;
        };

    Builder(Workers workers, Handler handler, Work.Unit unit, long offsetMillis, QueueKind kind) {
      this.kind = kind;
      this.unit = unit;
      this.workers = workers;
      this.handler = handler;
      this.offsetMillis = offsetMillis;
    }

    /**
     * Sets how many batches or tasks are handled at the same time.
     *
     * @param threads 1 to 10,000; the default is 1
     * @return this builder
     */
    public synchronized Builder threads(int threads) {
      this.threads = Checks.range(threads, 1, 10_000, "threads");
      return this;
    }

    /**
     * Sets the factory for the handler's threads. By default they are platform threads that keep
     * the JVM alive until the worker is closed.
     *
     * @param threadFactory a factory such as {@code Thread.ofVirtual().factory()}
     * @return this builder
     */
    public synchronized Builder threadFactory(ThreadFactory threadFactory) {
      factory = Checks.notNull(threadFactory, "threadFactory");
      return this;
    }

    /**
     * Sets how long one call of the handler may take. After that time the handler is interrupted.
     * It keeps its ids while it cleans up, for at most one more lease time, and then the attempt
     * fails. If it ignores the interrupt for one second, another thread takes its place. A worker
     * has at most 16 such extra threads, or as many as {@link #threads} if that is more.
     *
     * @param maxHandlingTime 1 ms or more; the default is 10 minutes
     * @return this builder
     */
    public synchronized Builder maxHandlingTime(Duration maxHandlingTime) {
      maxHandlingMillis = Checks.positive(maxHandlingTime, "maxHandlingTime");
      return this;
    }

    /**
     * Makes each id run repeatedly. When an id is acked or becomes a dead letter, it becomes
     * pending again in the same atomic step, with the same payload. If it has a follow-up, that is
     * its next run. Removing the id ends its series of runs.
     *
     * <p>The function is called after the handler. On an id's last attempt, it is also called
     * before the handler. If the function throws, the attempt fails, and the circuit breaker counts
     * that like a failure of the handler. If that makes the id a dead letter before the function
     * has given a result, the series stops until that letter is redriven.
     *
     * <p>The redrive of any other run's letter is an extra run, and so is {@link
     * DelayQueue#runNow}. The function is not called for an extra run, which neither schedules nor
     * moves a next run.
     *
     * @param next a function that returns the exact due time of the next run, or empty to end the
     *     series
     * @return this builder
     */
    public synchronized Builder recur(Function<Message, Optional<Instant>> next) {
      Checks.notNull(next, "next");
      kind.refuse(QueueKind.COUNTERS, "recur", "each run would count the same increments again");
      this.next =
          entry ->
              Checks.notNull(next.apply(new Message(entry)), "the result of next").stream()
                  .mapToLong(Checks::dueAt)
                  .findAny();
      return this;
    }

    /**
     * Starts the threads. This method does not wait for Redis, so it works even while Redis is
     * down.
     *
     * @return the running worker
     */
    public synchronized Worker start() {
      return new Worker(
          workers.start(
              new WorkerOptions(
                  new Work(handler, unit, next, maxHandlingMillis),
                  threads,
                  factory,
                  offsetMillis)));
    }
  }
}
