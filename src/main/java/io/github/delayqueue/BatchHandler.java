package io.github.delayqueue;

/**
 * The work to do for a batch. A batch can be delivered more than once, so the work must be safe to
 * repeat.
 */
@FunctionalInterface
public interface BatchHandler {
  /**
   * Handles a batch. If this method returns normally, all ids of the batch are acked.
   *
   * @param batch one or more messages
   * @throws PartialFailureException to retry the ids that it names and ack the rest
   * @throws RetryAfterException to choose the backoff of the whole batch
   * @throws SnoozeException to put the whole batch off without using an attempt
   * @throws PermanentFailureException to make every id a dead letter at once
   * @throws Exception to retry the whole batch
   */
  void handle(Batch batch) throws Exception;
}
