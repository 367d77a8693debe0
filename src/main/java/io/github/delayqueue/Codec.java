package io.github.delayqueue;

/**
 * Turns values into payloads and back, for a {@link TypedQueue}. Only its bytes are stored. Many
 * threads call it at the same time.
 *
 * @param <T> the type of the values
 */
public interface Codec<T> {
  /**
   * Encodes a value.
   *
   * @param value the value, which is not null
   * @return the payload
   * @throws Exception if the value cannot be encoded
   */
  byte[] encode(T value) throws Exception;

  /**
   * Decodes a payload. In a worker, an exception or a null result makes the id a dead letter at
   * once, so this method should not depend on anything that can be down.
   *
   * @param bytes a copy of the payload
   * @return the value
   * @throws Exception if the payload cannot be decoded
   */
  T decode(byte[] bytes) throws Exception;
}
