package io.github.delayqueue;

/**
 * The work to do for one id. An id can be delivered more than once, so the work must be safe to
 * repeat.
 */
@FunctionalInterface
public interface TaskHandler {
  /**
   * Handles one message. If this method returns normally, the id is acked.
   *
   * @param message the task
   * @throws RetryAfterException to choose the backoff
   * @throws SnoozeException to put the task off without using an attempt
   * @throws PermanentFailureException to make the id a dead letter at once
   * @throws Exception to retry the id after the policy's backoff
   */
  void handle(Message message) throws Exception;
}
