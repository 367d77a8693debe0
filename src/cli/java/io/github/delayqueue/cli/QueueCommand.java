package io.github.delayqueue.cli;

import io.github.delayqueue.admin.StoredQueue;
import picocli.CommandLine.Parameters;

/** A command on one queue, which must exist. */
abstract class QueueCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
  String name = "";

  @Override
  public final void run(Context context) {
    try (StoredQueue queue = context.open(name)) {
      run(queue, context);
    }
  }

  abstract void run(StoredQueue queue, Context context);

  /** Starts the JSON of the result. */
  Json json() {
    return new Json().with("queue", name);
  }
}
