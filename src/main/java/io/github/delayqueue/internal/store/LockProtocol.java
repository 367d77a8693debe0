package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.jedis.JedisErrors;
import io.github.delayqueue.internal.jedis.ScriptCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes, extends and releases a lock that has one key for each shard. Everybody takes the keys in
 * the same order, so nobody can deadlock. An owner is a random text that names one holding.
 *
 * @param lifetime closes with the lock's queue, which ends every wait
 */
public record LockProtocol(
    ScriptRunner runner,
    List<String> keys,
    long timeoutMillis,
    long retryMillis,
    Lifetime lifetime) {
  /** What a wait does when Redis cannot be reached. */
  public enum InOutage {
    KEEP_WAITING,
    THROW
  }

  public LockProtocol withTimes(long newTimeoutMillis, long newRetryMillis) {
    return new LockProtocol(runner, keys, newTimeoutMillis, newRetryMillis, lifetime);
  }

  /** The lock of one shard alone. */
  public LockProtocol ofShard(int shard) {
    return new LockProtocol(runner, List.of(keys.get(shard)), timeoutMillis, retryMillis, lifetime);
  }

  /** Returns the owner, or nothing if somebody else holds the lock. */
  public Optional<String> tryAcquire() {
    return new Contender(Patience.UNLIMITED).tryOnce();
  }

  /** Returns the owner, or nothing at the deadline. Throws if no try reached Redis. */
  public Optional<String> acquire(Deadline deadline, InOutage inOutage)
      throws InterruptedException {
    Contender contender = new Contender(Patience.until(deadline).whileOpen(lifetime));
    Patience patience = inOutage == InOutage.THROW ? Patience.ONE_TRY : Patience.until(deadline);
    for (boolean reached = false; ; reached = true) {
      Threads.checkInterrupt();
      try {
        Optional<String> owner =
            patience.retry(contender::tryOnce, (tries, failure) -> pause(deadline));
        if (owner.isPresent() || deadline.passed()) {
          return owner;
        }
      } catch (DelayQueueException e) {
        Threads.checkInterrupt();
        if (reached && e.isTransient() && inOutage == InOutage.KEEP_WAITING) {
          return Optional.empty();
        }
        throw e;
      }
      pause(deadline);
    }
  }

  public boolean extend(String owner, long millis) {
    return keys.stream()
        .allMatch(key -> run(Script.LOCK_EXTEND, key, owner, millis, Patience.UNLIMITED));
  }

  /** Returns whether the owner held the lock until now. */
  public boolean release(String owner) {
    return releaseEach(keys, owner);
  }

  public void releaseOrWarn(String owner) {
    if (!release(owner)) {
      warnExpired();
    }
  }

  public void warnExpired() {
    Log.LOGGER.warn("{}: the lock expired before it was released", lifetime.subject());
  }

  private void pause(Deadline deadline) throws InterruptedException {
    lifetime.sleep(deadline.within(retryMillis));
  }

  /** Tries every key although one fails, and although the thread is interrupted. */
  private boolean releaseEach(List<String> locks, String owner) {
    boolean interrupted = Thread.interrupted();
    boolean held = true;
    DelayQueueException failure = null;
    for (int i = locks.size() - 1; i >= 0; i--) {
      try {
        held &= run(Script.LOCK_RELEASE, locks.get(i), owner, 0, Patience.UNLIMITED);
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

  private boolean run(Script script, String key, String owner, long millis, Patience patience) {
    ScriptText.Linked text = script.text().linked();
    Args args = args(ScriptRunner.NONE, owner, millis);
    return isHeld(text.call(keysOf(text, key, null), args), patience);
  }

  private Args args(byte[] serial, String owner, long millis) {
    return runner.args(ScriptRunner.NONE, ScriptRunner.NONE, serial).add(owner).add(millis);
  }

  private static List<byte[]> keysOf(
      ScriptText.Linked script, String lock, byte @Nullable [] receipt) {
    return script.keyNames(
        key ->
            switch (key) {
              case LOCK -> lock.getBytes(UTF_8);
              case HOLDER -> Keys.holderOf(lock).getBytes(UTF_8);
              case RECEIPT -> receipt;
              default -> throw new IllegalStateException("a lock has no key " + key);
            });
  }

  private boolean isHeld(ScriptCall call, Patience patience) {
    return runner.run(call, patience).fields().has("held");
  }

  /**
   * The tries of one call. They share an owner, so one finds the lock that a lost reply granted. An
   * owner that has released a key is not used again, because a copy of that release may still come.
   */
  private final class Contender {
    private final String name = UUID.randomUUID().toString();
    private final Map<String, Receipts.Receipt> receipts = new HashMap<>();
    private String owner = name;
    private final Patience patience;

    /** The shard whose node did not answer the last try, or -1. */
    private int unanswered = -1;

    private boolean hasReleased;

    Contender(Patience patience) {
      this.patience = patience;
    }

    Optional<String> tryOnce() {
      lifetime.checkOpen();
      // Holding the other shards' locks while that node fails again would stall their consumers.
      if (unanswered > 0) {
        run(Script.LOCK_RELEASE, keys.get(unanswered), owner, 0, patience);
      }
      if (hasReleased) {
        owner = UUID.randomUUID().toString();
      }
      int taken = 0;
      try {
        for (; taken < keys.size(); taken++) {
          unanswered = taken;
          boolean acquired = acquire(keys.get(taken));
          unanswered = -1;
          if (!acquired) {
            return Optional.empty();
          }
        }
        return Optional.of(owner);
      } finally {
        hasReleased = taken > 0;
        if (taken < keys.size()) {
          releaseEach(keys.subList(0, taken), owner);
        }
      }
    }

    /** Each try has a new serial number, so that it renews a grant whose reply was lost. */
    private boolean acquire(String key) {
      Receipts.Receipt receipt =
          receipts.computeIfAbsent(key, lock -> new Receipts.Receipt(Keys.receiptOf(lock, name)));
      receipt.advance();
      Supplier<byte[]> nextTry =
          () -> {
            receipt.advance();
            return receipt.repeat();
          };
      Args args = args(receipt.serial(), owner, timeoutMillis);
      ScriptText.Linked script = Script.LOCK_ACQUIRE.text().linked();
      try {
        return isHeld(script.call(keysOf(script, key, receipt.key), args, nextTry), patience);
      } catch (DelayQueueException e) {
        if (!JedisErrors.isMigrating(e)) {
          throw e;
        }
        // While its slot moves, a script cannot name a key that does not exist.
        Args plain = args(receipt.serial(), owner, timeoutMillis);
        return isHeld(script.call(keysOf(script, key, null), plain), patience);
      }
    }
  }
}
