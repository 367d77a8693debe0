package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Monitor;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Deadline;
import java.util.function.Supplier;

/** Says how far long work has come: after its first second, and then every two seconds. */
final class ProgressLines implements Monitor.Progress {
  private final Terminal terminal;
  private final String what;
  private final long total;
  private Deadline next = Deadline.afterMillis(1000);
  private long done;

  ProgressLines(Terminal terminal, String what, long total) {
    this.terminal = terminal;
    this.what = what;
    this.total = total;
  }

  @Override
  public void advance(long count) {
    done += count;
    show(() -> Words.number(done) + (total < done ? "" : " of " + Words.number(total)));
  }

  @Override
  public void show(Supplier<String> state) {
    if (next.passed()) {
      next = Deadline.afterMillis(2000);
      terminal.tell(what + ": " + state.get());
    }
  }
}
