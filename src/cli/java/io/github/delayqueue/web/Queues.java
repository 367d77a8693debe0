package io.github.delayqueue.web;

import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import java.util.NavigableSet;
import java.util.function.Function;

/** One reading's or one change's way to the queues. */
record Queues(Source source, Meter meter) {
  /** After a restart of Redis, each of the pool's eight connections fails once, and at once. */
  private static final int TRIES = 9;

  NavigableSet<Catalog.QueueName> scan() {
    return read(Catalog::scan);
  }

  <T> T withQueue(String name, Function<StoredQueue, T> work) {
    try (StoredQueue queue =
        read(catalog -> catalog.openStamped(name))
            .orElseThrow(() -> Failure.notFound("There is no queue " + Log.quote(name) + "."))) {
      return work.apply(queue);
    }
  }

  private <T> T read(Function<Catalog, T> call) {
    Deadline deadline = Deadline.afterMillis(200);
    for (int tries = 1; ; tries++) {
      try {
        return call.apply(source.catalog(meter));
      } catch (RuntimeException e) {
        if (tries == TRIES
            || deadline.passed()
            || source.explain(e).kind != Failure.Kind.TRY_AGAIN) {
          throw e;
        }
      }
    }
  }
}
