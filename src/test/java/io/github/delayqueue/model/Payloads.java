package io.github.delayqueue.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.Codec;

/** The codec of typed workers, and what payloads.md says of a payload that it refuses. */
final class Payloads implements Codec<String> {
  /** How a typed worker ends an attempt with this content, or null if the handler decides. */
  static Ending endingOf(Content content) {
    if (content.payload() == null) {
      return new Ending(Ending.Kind.FAIL, 0, new IllegalStateException("the payload is missing"));
    }
    return content.payload().endsWith("7")
        ? new Ending(
            Ending.Kind.FAIL,
            0,
            new IllegalStateException("the payload cannot be decoded", refusal()))
        : null;
  }

  private static RuntimeException refusal() {
    return new IllegalArgumentException("ends in 7");
  }

  @Override
  public byte[] encode(String value) {
    return value.getBytes(UTF_8);
  }

  @Override
  public String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.endsWith("7")) {
      throw refusal();
    }
    return text;
  }
}
