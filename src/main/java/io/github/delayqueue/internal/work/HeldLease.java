package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.consume.Claim;
import java.util.concurrent.TimeUnit;

/** A holder's own view of a lease, which all the tasks of one claim share. */
final class HeldLease {
  final Claim claim;
  private final long leaseNanos;

  /** Under a test's clock, only Redis knows when a lease ends. */
  private final boolean keepsOwnClock;

  /**
   * When the last request that Redis granted was sent. The lease lasts at least the lease time from
   * then.
   */
  private volatile long grantedNanos;

  private volatile long askedNanos;
  private volatile boolean lost;

  HeldLease(Claim claim, Settings settings) {
    keepsOwnClock = settings.testClock == null;
    this.claim = claim;
    leaseNanos = TimeUnit.MILLISECONDS.toNanos(settings.leaseMillis);
    grantedNanos = claim.leasedNanos();
    askedNanos = grantedNanos;
  }

  /** After a third of the lease time, and more often once a renewal has failed. */
  boolean needsRenewal(long nowNanos) {
    return !lost
        && nowNanos - grantedNanos >= leaseNanos / 3
        && nowNanos - askedNanos >= leaseNanos / 12;
  }

  void asked(long sentNanos) {
    askedNanos = sentNanos;
  }

  void answered(long sentNanos, boolean held) {
    if (held) {
      grantedNanos = sentNanos;
    } else {
      lost = true;
    }
  }

  void lose() {
    lost = true;
  }

  boolean isLost() {
    return lost;
  }

  boolean isOverBy(long nanos) {
    return lost || (keepsOwnClock && nanos - grantedNanos >= leaseNanos);
  }
}
