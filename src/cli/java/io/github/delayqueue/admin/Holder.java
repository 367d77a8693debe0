package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Table;
import java.util.Optional;

/** The process that holds a lease. */
public record Holder(long pid, String host) {
  /** Reads the {@code pid@host} of a claim, if the reply has one. */
  static Optional<Holder> in(Table reply) {
    return reply.has("holder")
        ? Optional.of(reply.text("holder").split("@", 2))
            .map(parts -> new Holder(Long.parseLong(parts[0]), parts[1]))
        : Optional.empty();
  }

  public String describe() {
    return "process " + pid + " on host " + host;
  }
}
