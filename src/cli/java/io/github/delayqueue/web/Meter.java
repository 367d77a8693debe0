package io.github.delayqueue.web;

import io.github.delayqueue.admin.Monitor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps how far some work has come, for the pages that wait for it. */
final class Meter implements Monitor, Monitor.Progress {
  /** The {@code total} is 0 if it is not known. */
  record Step(String text, long done, long total) {
    boolean hasTotal() {
      return total > 0;
    }

    int percent() {
      return (int) (100 * done / total);
    }
  }

  private final Consumer<String> warnings;
  private final AtomicLong done = new AtomicLong();
  private volatile String text = "Waiting for Redis";
  private volatile long total;

  Meter(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  Step step() {
    long count = done.get();
    return new Step(text, count, total == 0 ? 0 : Math.max(count, total));
  }

  @Override
  public Progress begin(String step, long total) {
    text = step;
    this.total = total;
    done.set(0);
    return this;
  }

  @Override
  public void advance(long count) {
    done.addAndGet(count);
  }

  @Override
  public void show(Supplier<String> state) {}

  @Override
  public void warn(String sentence) {
    warnings.accept(sentence);
  }
}
