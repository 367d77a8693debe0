package io.github.delayqueue.model;

import java.time.Instant;
import java.util.Optional;

/** What a {@code recur} function does when it is called. The failure is null if it returns. */
record Answer(Next next, Ending failure) {
  static Answer draw(Dice dice, long now) {
    return switch (dice.below(10)) {
      case 0 -> new Answer(Next.END, null);
      case 1 -> new Answer(Next.UNKNOWN, Ending.draw(dice, Ending.Kind.RETRY, true));
      case 2 -> new Answer(Next.UNKNOWN, Ending.draw(dice, Ending.Kind.FAIL, true));
      default -> new Answer(Next.at(now + dice.oneOf(-10, 0, 30, 30, 60, 120)), null);
    };
  }

  Optional<Instant> give() {
    if (failure != null) {
      throw failure.exception();
    }
    return next.kind() == Next.Kind.AT
        ? Optional.of(Minutes.instant(next.time()))
        : Optional.empty();
  }

  @Override
  public String toString() {
    if (failure != null) {
      return "throws " + failure;
    }
    return next.kind() == Next.Kind.AT ? "gives " + next.time() : "ends";
  }
}
