package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.store.Events;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells the listeners of a breaker's changes in their order, whichever threads made them. The
 * changes alternate, so a count is all that has to be kept.
 */
final class BreakerNews {
  private final Events events;
  private final AtomicLong changes = new AtomicLong();
  private final AtomicLong told = new AtomicLong();
  private final Semaphore turn = new Semaphore(1);

  BreakerNews(Events events) {
    this.events = events;
  }

  void changed() {
    changes.incrementAndGet();
  }

  /**
   * Does not wait. If another thread is telling a change, that thread also tells the later ones.
   */
  void tell() {
    while (told.get() < changes.get() && turn.tryAcquire()) {
      try {
        tellNext();
      } finally {
        turn.release();
      }
    }
  }

  private void tellNext() {
    if (told.get() == changes.get()) {
      return;
    }
    if (told.getAndIncrement() % 2 == 0) {
      events.breakerOpened();
    } else {
      events.breakerClosed();
    }
  }
}
