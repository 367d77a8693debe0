package org.springframework.samples;

import io.github.delayqueue.Batch;
import io.github.delayqueue.spring.QueueWorker;

/** A handler in a package like those of Spring's own sample applications. */
public class Visits {
  @QueueWorker("fleet")
  void write(Batch batch) {}
}
