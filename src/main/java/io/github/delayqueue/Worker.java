package io.github.delayqueue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Threads that claim batches and give them to a {@link BatchHandler}, at least once each.
 * Thread-safe.
 *
 * <p>A worker renews a lease while the handler runs, acks when it returns, and retries when it
 * throws. A handler whose lease turns out to be lost is interrupted. A worker outlives Redis
 * outages and handler errors, and tells the log and the queue's listeners of them. Only {@link
 * #close} stops it.
 */
public final class Worker implements AutoCloseable {
  static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_RENEWING_THREADS = 4;

  private final QueueCore core;
  private final BatchHandler handler;
  private final Look.Request request;
  private final long maxHandlingMillis;

  private final List<Thread> threads = new ArrayList<>();
  private final Set<Thread> renewers = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer;
  private final Set<Handling> inHand = ConcurrentHashMap.newKeySet();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Log failures = new Log();

  /** Whether close has stopped waiting for the threads. */
  private volatile boolean closed;

  private Worker(Builder builder) {
    core = builder.core;
    handler = builder.handler;
    request =
        new Look.Request(Look.Mode.CLAIM, builder.offsetMillis, core.shards.settings.lingerMillis);
    maxHandlingMillis = builder.maxHandlingMillis;
    timer =
        Handling.newTimer(
            Math.min(builder.threads, MAX_RENEWING_THREADS), Threads.daemons("renewer", renewers));
    for (int i = 0; i < builder.threads; i++) {
      threads.add(Checks.notNull(builder.factory.newThread(this::work), "the factory's thread"));
    }
  }

  private boolean isStopped() {
    return stop.getCount() == 0 || core.shards.isClosed();
  }

  private void work() {
    for (long pauseMillis = 0; !isStopped(); ) {
      try {
        if (pauseMillis == 0 || !stop.await(pauseMillis, TimeUnit.MILLISECONDS)) {
          claimAndHandle();
        }
        pauseMillis = 0;
      } catch (InterruptedException e) {
        // An interrupt ends this wait; whether the worker ends is for close to say.
        pauseMillis = 0;
      } catch (RuntimeException | Error e) {
        if (!isStopped()) {
          failures.warn("A worker cannot claim, and keeps trying: " + Log.escape(e.toString()));
        }
        pauseMillis = Math.min(5000, Math.max(100, 2 * pauseMillis));
      }
    }
    // A thread that was stuck in a read still counted as a waiter when close gave up the hints.
    if (closed) {
      core.shards.rooms.stopListening(Deadline.afterMillis(0));
    }
  }

  private void claimAndHandle() throws InterruptedException {
    Batch batch = core.dequeuer.await(request, Deadline.NONE, false, this::isStopped);
    if (batch.isEmpty()) {
      return;
    }
    Lease lease = new Lease(core.shards, batch, request.offsetMillis());
    Handling handling = new Handling(core.shards, lease, maxHandlingMillis);
    // Listed before the check, so that a close either sees the batch or is seen here.
    inHand.add(handling);
    try {
      if (isStopped()) {
        boolean unused = Thread.interrupted();
        lease.settle(null, message -> Outcome.RELEASE, () -> false);
      } else {
        handling.run(handler, timer);
      }
    } finally {
      inHand.remove(handling);
    }
  }

  /** Closes with a timeout of 30 seconds. */
  @Override
  public void close() {
    close(CLOSE_TIMEOUT);
  }

  /**
   * Stops claiming, and lets the handlers finish the batches in hand. Shortly before the timeout it
   * interrupts those that still run, and releases their batches. It returns by the timeout, or at
   * an interrupt, with the thread's flag still set. No thread is left but one that ignores
   * interrupts, which ends when its handler or its socket read does.
   *
   * @param timeout the longest that this call takes
   */
  public void close(Duration timeout) {
    close(Deadline.after(timeout));
  }

  void close(Deadline deadline) {
    long millis = TimeUnit.NANOSECONDS.toMillis(deadline.remainingNanos());
    long reserve = Math.min(millis / 4, 1000);
    Deadline toInterrupt = Deadline.afterMillis(millis - reserve);
    Deadline toRelease = Deadline.afterMillis(millis - reserve / 2);

    stopClaiming();
    Threads.join(threads, toInterrupt);
    inHand.forEach(Handling::abandon);
    threads.stream().filter(t -> !t.equals(Thread.currentThread())).forEach(Thread::interrupt);
    Threads.join(threads, toRelease);
    inHand.forEach(handling -> timer.execute(handling::release));
    timer.shutdown();
    Threads.join(renewers, deadline);
    Threads.join(threads, deadline);
    closed = true;
    core.shards.rooms.stopListening(deadline);
    core.forget(this);
  }

  void stopClaiming() {
    stop.countDown();
    core.shards.rooms.wakeAll();
  }

  /** The settings of a worker. Each method refuses a bad value at the call. Thread-safe. */
  public static final class Builder {
    private final QueueCore core;
    private final BatchHandler handler;
    private final long offsetMillis;
    private int threads = 1;
    private long maxHandlingMillis = Handling.DEFAULT_MAX_MILLIS;
    private ThreadFactory factory =
        task -> {
          Thread thread = new Thread(task, Threads.name("worker"));
          thread.setDaemon(false);
          return thread;
        };

    Builder(QueueCore core, BatchHandler handler, long offsetMillis) {
      this.core = core;
      this.handler = handler;
      this.offsetMillis = offsetMillis;
    }

    /**
     * Sets how many batches are handled at once.
     *
     * @param threads 1 to 10,000; the default is 1
     * @return this builder
     */
    public synchronized Builder threads(int threads) {
      this.threads = Checks.range(threads, 1, 10_000, "threads");
      return this;
    }

    /**
     * Sets what makes the handler's threads. By default they are platform threads that keep the JVM
     * alive until the worker is closed.
     *
     * @param threadFactory such as {@code Thread.ofVirtual().factory()}
     * @return this builder
     */
    public synchronized Builder threadFactory(ThreadFactory threadFactory) {
      factory = Checks.notNull(threadFactory, "threadFactory");
      return this;
    }

    /**
     * Sets how long a handler may take over a batch. Then it is interrupted and its lease is no
     * longer renewed, so that a hung handler cannot hold ids for ever.
     *
     * @param maxHandlingTime 1 ms or more; the default is 10 minutes
     * @return this builder
     */
    public synchronized Builder maxHandlingTime(Duration maxHandlingTime) {
      maxHandlingMillis = Checks.positive(maxHandlingTime, "maxHandlingTime");
      return this;
    }

    /**
     * Starts the threads. It waits for nothing, and works while Redis is down.
     *
     * @return the running worker
     */
    public synchronized Worker start() {
      Worker worker = new Worker(this);
      core.remember(worker);
      worker.threads.forEach(Thread::start);
      return worker;
    }
  }
}
