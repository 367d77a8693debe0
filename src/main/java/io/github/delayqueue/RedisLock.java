package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import redis.clients.jedis.UnifiedJedis;

/**
 * A lock between processes: a Redis string that holds its own expiry, taken with SETNX, or with
 * GETSET once that time has passed on the server's clock. Immutable. It is neither reentrant nor
 * fair, and belongs to a {@link Handle}, not to a thread.
 *
 * <pre>{@code
 * try (RedisLock.Handle held = RedisLock.of(redis, "nightly-report").acquire()) {
 *   writeReport();
 * }
 * }</pre>
 *
 * <p>A holder that outlasts the timeout loses the lock, and learns so from {@link Handle#extend} or
 * {@link Handle#release}. Trouble in Redis is a {@link DelayQueueException}.
 */
public final class RedisLock {
  static final long DEFAULT_TIMEOUT_MILLIS = 10_000;
  static final long DEFAULT_RETRY_MILLIS = 20;

  private final ScriptRunner runner;

  /** Each shard's lock and holder key. All take them in this order, so none can deadlock. */
  private final List<List<byte[]>> keys;

  private final long timeoutMillis;
  private final long retryMillis;

  /** Opens when the lock's queue closes, which ends every wait. */
  private final CountDownLatch closed;

  RedisLock(
      ScriptRunner runner,
      List<List<byte[]>> keys,
      long timeoutMillis,
      long retryMillis,
      CountDownLatch closed) {
    this.runner = runner;
    this.keys = keys;
    this.timeoutMillis = timeoutMillis;
    this.retryMillis = retryMillis;
    this.closed = closed;
  }

  /**
   * Returns the lock on a key of the caller's own, without any I/O.
   *
   * @param redis the client, which stays the caller's to close
   * @param key 1 to 1,024 bytes in UTF-8
   * @return a lock with a timeout of 10 s and a retry interval of 20 ms
   */
  public static RedisLock of(UnifiedJedis redis, String key) {
    Checks.id(key, "key");
    return new RedisLock(
        new ScriptRunner(Checks.notNull(redis, "redis"), "lock " + Log.quote(key), null),
        List.of(keysOf(key)),
        DEFAULT_TIMEOUT_MILLIS,
        DEFAULT_RETRY_MILLIS,
        new CountDownLatch(1));
  }

  static List<byte[]> keysOf(String key) {
    return List.of(key.getBytes(UTF_8), Keys.holderOf(key).getBytes(UTF_8));
  }

  /**
   * Sets how long a holder keeps the lock, and so how long a crashed one blocks it.
   *
   * @param timeout 1 ms or more
   * @return the same lock with that timeout
   */
  public RedisLock withTimeout(Duration timeout) {
    return new RedisLock(runner, keys, Checks.positive(timeout, "timeout"), retryMillis, closed);
  }

  /**
   * Sets the pause between the tries of a waiting caller.
   *
   * @param retryInterval 1 ms or more
   * @return the same lock with that interval
   */
  public RedisLock withRetryInterval(Duration retryInterval) {
    return new RedisLock(
        runner, keys, timeoutMillis, Checks.positive(retryInterval, "retryInterval"), closed);
  }

  /**
   * Takes the lock if it is free.
   *
   * @return the handle, or empty if somebody holds the lock
   */
  public Optional<Handle> tryAcquire() {
    return new Contender(ScriptRunner.BRIEFLY).tryOnce();
  }

  /**
   * Waits for the lock, also through an outage. Throws if no try reached Redis.
   *
   * @param timeout the longest wait
   * @return the handle, or empty if somebody held the lock throughout
   * @throws InterruptedException if the thread is interrupted
   */
  public Optional<Handle> tryAcquire(Duration timeout) throws InterruptedException {
    return await(Deadline.after(timeout), true);
  }

  /**
   * Waits for the lock as long as it takes, also through an outage.
   *
   * @return the handle
   * @throws InterruptedException if the thread is interrupted
   */
  public Handle acquire() throws InterruptedException {
    return await(Deadline.NONE, true).orElseThrow();
  }

  /** The lock of one shard alone. */
  RedisLock ofShard(int shard) {
    return new RedisLock(runner, List.of(keys.get(shard)), timeoutMillis, retryMillis, closed);
  }

  Optional<Handle> await(Deadline deadline, boolean throughOutage) throws InterruptedException {
    Contender contender = new Contender(() -> !deadline.passed() && closed.getCount() > 0);
    boolean reached = false;
    while (true) {
      DelayQueueException failure = null;
      Threads.checkInterrupt();
      try {
        Optional<Handle> handle = contender.tryOnce();
        if (handle.isPresent()) {
          return handle;
        }
        reached = true;
      } catch (DelayQueueException e) {
        Threads.checkInterrupt();
        if (!e.isCurable() || !throughOutage) {
          throw e;
        }
        failure = e;
      }
      if (deadline.passed()) {
        if (failure != null && !reached) {
          throw failure;
        }
        return Optional.empty();
      }
      boolean unused =
          closed.await(deadline.within(retryMillis).remainingNanos(), TimeUnit.NANOSECONDS);
    }
  }

  /**
   * The tries of one call. They share an owner, so one finds the lock that a lost reply granted.
   */
  private final class Contender {
    private final String owner = UUID.randomUUID().toString();
    private final BooleanSupplier keepTrying;

    /** The shard whose node did not answer the last try, or -1. */
    private int unanswered = -1;

    Contender(BooleanSupplier keepTrying) {
      this.keepTrying = keepTrying;
    }

    Optional<Handle> tryOnce() {
      if (closed.getCount() == 0) {
        throw RedisErrors.closed(runner.subject);
      }
      // Holding the other shards' locks while that node fails again would stall their consumers.
      if (unanswered > 0) {
        run(Script.LOCK_RELEASE, keys.get(unanswered), owner, 0, keepTrying);
      }
      int taken = 0;
      try {
        for (; taken < keys.size(); taken++) {
          unanswered = taken;
          boolean acquired =
              run(Script.LOCK_ACQUIRE, keys.get(taken), owner, timeoutMillis, keepTrying);
          unanswered = -1;
          if (!acquired) {
            return Optional.empty();
          }
        }
        return Optional.of(new Handle(owner));
      } finally {
        if (taken < keys.size()) {
          releaseEach(keys.subList(0, taken), owner);
        }
      }
    }
  }

  /** Tries every lock although one fails, and although the thread is interrupted. */
  private boolean releaseEach(List<List<byte[]>> locks, String owner) {
    boolean interrupted = Thread.interrupted();
    boolean held = true;
    DelayQueueException failure = null;
    for (int i = locks.size() - 1; i >= 0; i--) {
      try {
        held &= run(Script.LOCK_RELEASE, locks.get(i), owner, 0, ScriptRunner.BRIEFLY);
      } catch (DelayQueueException e) {
        failure = e;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (failure != null) {
      throw failure;
    }
    return held;
  }

  private boolean run(
      Script script, List<byte[]> lock, String owner, long millis, BooleanSupplier keepTrying) {
    Args args = runner.args().add(owner).add(millis);
    return new Reply(runner.run(script, lock, args, keepTrying)).number(0) == 1;
  }

  /** One holding of the lock. Thread-safe. */
  public final class Handle implements AutoCloseable {
    private final String owner;
    private final AtomicBoolean released = new AtomicBoolean();

    private Handle(String owner) {
      this.owner = owner;
    }

    /**
     * Makes the lock last longer, never shorter.
     *
     * @param duration how long from now it should last, 1 ms or more
     * @return false if it had expired or been released, in which case the work should stop
     */
    public boolean extend(Duration duration) {
      long millis = Checks.positive(duration, "duration");
      return keys.stream()
          .allMatch(lock -> run(Script.LOCK_EXTEND, lock, owner, millis, ScriptRunner.BRIEFLY));
    }

    /**
     * Releases the lock, and never another holder's.
     *
     * @return whether this handle held the lock until now
     */
    public boolean release() {
      if (released.getAndSet(true)) {
        return false;
      }
      try {
        return releaseEach(keys, owner);
      } catch (DelayQueueException e) {
        released.set(false);
        throw e;
      }
    }

    /** Releases the lock unless that is done, and logs a warning if it had expired. */
    @Override
    public void close() {
      if (!released.get() && !release()) {
        Log.LOGGER.warn("{}: the lock expired before it was released", runner.subject);
      }
    }
  }
}
