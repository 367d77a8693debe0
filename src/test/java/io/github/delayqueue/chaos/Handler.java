package io.github.delayqueue.chaos;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import java.nio.file.Path;
import java.util.Random;

/** Records each batch. Some fail, and some take so long that their ids' follow-ups fall due. */
final class Handler implements BatchHandler {
  @SuppressWarnings("ThreadLocalUsage") // A process has one handler.
  private final ThreadLocal<Journal> journals;

  private final Random random;

  Handler(Path history, Random random) {
    journals = ThreadLocal.withInitial(() -> Journal.ofClaims(history));
    this.random = random;
  }

  @Override
  public void handle(Batch batch) throws InterruptedException {
    Journal journal = journals.get();
    journal.received(batch);
    boolean handled = false;
    try {
      Thread.sleep(random.nextInt(10) == 0 ? 500 : 20);
      if (random.nextInt(50) == 0) {
        throw new IllegalStateException("This batch fails on purpose");
      }
      handled = true;
    } finally {
      journal.ended(handled);
    }
  }
}
