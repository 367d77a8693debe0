package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;

/**
 * A message with its decoded payload. This class is immutable if the value is.
 *
 * @param <T> the type of the value
 */
public final class TypedMessage<T> {
  private final Message message;
  private final T value;

  private TypedMessage(Message message, T value) {
    this.message = message;
    this.value = value;
  }

  /**
   * Creates a typed message for testing a handler.
   *
   * @param message gives the id and all else, and is usually from {@link Message#of}. Its payload
   *     is not read
   * @param value the value
   * @param <T> the type of the value
   * @return the typed message
   */
  public static <T> TypedMessage<T> of(Message message, T value) {
    return new TypedMessage<>(Checks.notNull(message, "message"), Checks.notNull(value, "value"));
  }

  /**
   * Returns the id.
   *
   * @return the id as it was added
   */
  public String id() {
    return message.id();
  }

  /**
   * Returns the decoded payload.
   *
   * @return the value, which is never null
   */
  public T value() {
    return value;
  }

  /**
   * Returns the message, which has the attempt, the due time, the version and the increments.
   *
   * @return the message whose payload was decoded
   */
  public Message message() {
    return message;
  }

  /** Shows the message, but not the value. */
  @Override
  public String toString() {
    return "Typed" + message;
  }
}
