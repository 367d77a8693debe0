package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.ProcessName;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.Settings;
import java.util.Locale;

/**
 * What a dequeue asks for.
 *
 * @param hasReclaimed whether to look for a batch although expired leases remain
 */
public record DequeueRequest(
    Mode mode, long offsetMillis, long lingerMillis, boolean hasReclaimed, ClaimTerms terms) {
  /** What happens to the batch. */
  public enum Mode {
    POLL,
    CLAIM,
    PEEK
  }

  public static DequeueRequest of(Mode mode, long offsetMillis) {
    return new DequeueRequest(mode, offsetMillis, 0, false, ClaimTerms.CALLER);
  }

  public DequeueRequest withLinger(long millis) {
    return new DequeueRequest(mode, offsetMillis, millis, hasReclaimed, terms);
  }

  /** Neither tasks nor a probe wait for a fuller batch. */
  public DequeueRequest withTerms(ClaimTerms newTerms) {
    boolean lingers = newTerms.taskCount() == 0 && newTerms.probePlace().isEmpty();
    return new DequeueRequest(
        mode, offsetMillis, lingers ? lingerMillis : 0, hasReclaimed, newTerms);
  }

  public DequeueRequest afterReclaiming() {
    return new DequeueRequest(mode, offsetMillis, lingerMillis, true, terms);
  }

  /** As dequeue/request.lua and dequeue/turns.lua read it. */
  void encode(Settings settings, String rate, Args args) {
    args.add(mode.name().toLowerCase(Locale.ROOT))
        .add(terms.probePlace().isPresent() ? 1 : terms.batchSize(settings))
        .add(offsetMillis)
        .add(lingerMillis)
        .add(rate)
        .add(settings.rememberMillis)
        .add(hasReclaimed);
    if (mode != Mode.POLL) {
      terms.encode(args.add(settings.leaseMillis).add(settings.retry.maxAttempts()));
      args.add(ProcessName.get());
    }
    if (settings.kind() == QueueKind.GROUPED) {
      args.add(settings.maxInFlightPerGroup).add(settings.rateLimitPerGroup);
    }
  }
}
