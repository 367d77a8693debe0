package it.spring;

import io.github.delayqueue.Batch;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.stereotype.Component;

/** A slow database, which fails a write that its own shutdown overtakes. */
@Component
class PositionStore implements AutoCloseable {
  final Queue<String> written = new ConcurrentLinkedQueue<>();
  volatile boolean overtaken;
  private volatile boolean closed;

  void write(Batch batch) throws InterruptedException {
    Thread.sleep(200);
    if (closed) {
      overtaken = true;
      throw new IllegalStateException("The store is closed");
    }
    written.addAll(batch.ids());
  }

  @Override
  public void close() {
    closed = true;
  }
}
