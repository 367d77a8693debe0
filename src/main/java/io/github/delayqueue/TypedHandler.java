package io.github.delayqueue;

/**
 * The work to do for a task or a batch of a {@link TypedQueue}. It returns and throws as a {@link
 * TaskHandler} or a {@link BatchHandler} does, and must be safe to repeat.
 *
 * @param <M> a {@link TypedMessage}, or a list of them
 */
@FunctionalInterface
public interface TypedHandler<M> {
  /**
   * Handles a task or a batch. If this method returns normally, its ids are acked.
   *
   * @param input a message, or an unmodifiable list of one or more messages in due order
   * @throws Exception to retry the ids, unless it is one of the exceptions that {@link
   *     BatchHandler#handle} lists
   */
  void handle(M input) throws Exception;
}
