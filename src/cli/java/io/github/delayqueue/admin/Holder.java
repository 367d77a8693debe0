package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Table;
import java.util.Optional;

/** The process that holds a lease, or runs a worker. */
public record Holder(long pid, String host) {
  /** Reads the {@code pid@host} of a claim, if the reply has one. */
  static Optional<Holder> in(Table reply) {
    return reply.has("holder") ? Optional.of(parse(reply.text("holder"))) : Optional.empty();
  }

  static Holder parse(String text) {
    String[] parts = text.split("@", 2);
    return new Holder(Long.parseLong(parts[0]), parts[1]);
  }

  public String describe() {
    return "process " + pid + " on host " + host;
  }
}
