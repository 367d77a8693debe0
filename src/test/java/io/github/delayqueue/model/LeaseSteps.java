package io.github.delayqueue.model;

import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a consumer without a worker does. */
final class LeaseSteps {
  private LeaseSteps() {}

  record Claim(Lease lease, long offset, List<Attempt> attempts, List<Attempt> unsettled) {}

  /** A whole lease, or one id of it. */
  private record Part(Claim claim, boolean isWhole, List<Attempt> attempts) {
    /** Mostly of a lease that still holds something. */
    static Part draw(Trial trial, Dice dice) {
      List<Claim> live =
          trial.claims.stream()
              .filter(each -> each.attempts.stream().anyMatch(trial.model::holds))
              .toList();
      Claim claim = dice.oneOf(dice.oneIn(5) || live.isEmpty() ? trial.claims : live);
      return dice.oneIn(2)
          ? new Part(claim, true, List.copyOf(claim.unsettled))
          : new Part(claim, false, List.of(dice.oneOf(claim.attempts)));
    }

    List<String> ids() {
      return attempts.stream().map(attempt -> attempt.run.id).toList();
    }

    boolean isHeldIn(Model model) {
      return !attempts.isEmpty() && attempts.stream().allMatch(model::holds);
    }

    @Override
    public String toString() {
      return (isWhole ? "whole lease " : "lease ") + Seen.ofAttempts(attempts);
    }
  }

  static void peek(Trial trial, Dice dice) {
    Trial.View view = trial.view(dice);
    List<Message> batch = view.queue().peekBatch().messages();
    Offer offer = trial.handOut.offer(view.cutoff(), Setup.BATCH_SIZE);
    trial.called(view + "peek", Seen.ofReads(batch), Seen.ofRuns(offer.closestTo(batch)));
  }

  static void poll(Trial trial, Dice dice) {
    Trial.View view = trial.view(dice);
    trial.handedOut(
        view + "poll",
        view.queue().pollBatch().messages(),
        Seen.ofRuns(trial.handOut.poll(view.cutoff())));
  }

  static void claim(Trial trial, Dice dice) throws InterruptedException {
    Trial.View view = trial.view(dice);
    Optional<Lease> lease = view.queue().claim(Duration.ZERO);
    List<Message> batch = lease.map(held -> held.batch().messages()).orElse(List.of());
    Offer offer = trial.handOut.offer(view.cutoff(), Setup.BATCH_SIZE);
    List<Attempt> attempts = trial.handOut.claim(offer, batch);
    trial.handedOut(view + "claim", batch, Seen.ofAttempts(attempts));
    lease.ifPresent(
        held ->
            trial.claims.add(
                0, new Claim(held, view.offset(), attempts, new ArrayList<>(attempts))));
  }

  static void settle(Trial trial, Dice dice) {
    if (trial.claims.isEmpty()) {
      return;
    }
    settle(trial, Part.draw(trial, dice), Ending.ofLease(dice));
  }

  /** Takes a batch out for good, on a queue that refuses polls. */
  static void claimAndAck(Trial trial, Dice dice) throws InterruptedException {
    int before = trial.claims.size();
    claim(trial, dice);
    if (trial.claims.size() > before) {
      Claim claim = trial.claims.get(0);
      settle(trial, new Part(claim, true, claim.attempts), Ending.ACK);
    }
  }

  private static void settle(Trial trial, Part part, Ending ending) {
    Lease lease = part.claim.lease;
    trial.called(
        part + " " + ending,
        part.isWhole ? settleAll(lease, ending) : settleSome(lease, part.ids(), ending),
        part.isHeldIn(trial.model));
    EndingRules rules = new EndingRules(trial.model);
    for (Attempt attempt : part.attempts) {
      rules.settle(attempt, ending, Next.NOT_RECURRING, trial.model.now - part.claim.offset);
    }
    part.claim.unsettled.removeAll(part.attempts);
  }

  static void extend(Trial trial, Dice dice) {
    if (trial.claims.isEmpty()) {
      return;
    }
    Part part = Part.draw(trial, dice);
    long minutes = dice.oneOf(30, 150);
    Duration duration = Minutes.duration(minutes);
    Lease lease = part.claim.lease;
    trial.called(
        part + " extend " + minutes,
        part.isWhole ? lease.extend(duration) : lease.extend(part.ids(), duration),
        part.isHeldIn(trial.model));
    for (Attempt attempt : part.attempts) {
      attempt.expiry = Math.max(attempt.expiry, trial.model.now + minutes);
    }
  }

  private static boolean settleAll(Lease lease, Ending ending) {
    return switch (ending.kind()) {
      case ACK -> lease.ack();
      case RELEASE -> lease.release();
      default -> ending.exception() == null ? lease.retry() : lease.retry(ending.exception());
    };
  }

  private static boolean settleSome(Lease lease, List<String> ids, Ending ending) {
    return switch (ending.kind()) {
      case ACK -> lease.ack(ids);
      case RELEASE -> lease.release(ids);
      default ->
          ending.exception() == null ? lease.retry(ids) : lease.retry(ids, ending.exception());
    };
  }
}
