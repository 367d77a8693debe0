package io.github.delayqueue.internal.queue;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.store.LockProtocol;

/** The queue's lock, held for work of several scripts and kept alive between them. */
public final class HeldLock implements AutoCloseable {
  private final LockProtocol lock;
  private final Lifetime lifetime;
  private final String owner;
  private volatile Deadline renewal;

  HeldLock(LockProtocol lock, String owner) {
    this.lock = lock;
    this.owner = owner;
    lifetime = lock.lifetime();
    renewal = nextRenewal();
  }

  /** Waits for twice the lock's timeout, which outlasts a holder that has crashed. */
  public static HeldLock take(LockProtocol lock) {
    String subject = lock.lifetime().subject();
    long millis = 2 * lock.timeoutMillis();
    try {
      return new HeldLock(
          lock,
          lock.acquire(Deadline.afterMillis(millis), LockProtocol.InOutage.THROW)
              .orElseThrow(
                  () ->
                      Failures.temporary(
                          subject, "the lock stayed held for " + millis + " ms", null)));
    } catch (InterruptedException e) {
      throw Failures.interrupted(subject, e);
    }
  }

  /** Called before each script. Throws if the lock is lost or the queue closed. */
  void keepAlive() {
    lifetime.checkOpen();
    if (renewal.passed()) {
      renewal = nextRenewal();
      if (!lock.extend(owner, lock.timeoutMillis())) {
        throw Failures.temporary(
            lifetime.subject(), "the lock expired in mid-work; repeat the call to finish it", null);
      }
    }
  }

  @Override
  public void close() {
    lock.releaseOrWarn(owner);
  }

  private Deadline nextRenewal() {
    return Deadline.afterMillis(lock.timeoutMillis() / 3);
  }
}
