package io.github.delayqueue.admin;

import java.util.function.Supplier;

/** Hears what the operator should know while work goes on. */
public interface Monitor {
  /** How far one step has come. */
  interface Progress {
    void advance(long count);

    /** For a step that counts nothing. The {@code state} may be costly, and need not be called. */
    void show(Supplier<String> state);
  }

  /** The {@code total} is an estimate, or 0 if there is none. */
  Progress begin(String step, long total);

  void warn(String sentence);
}
