package io.github.delayqueue.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.Codec;

/** A codec for whole numbers as text. It decodes the text "null" to null. */
public class Numbers implements Codec<Integer> {
  @Override
  public byte[] encode(Integer value) {
    return value.toString().getBytes(UTF_8);
  }

  @Override
  public Integer decode(byte[] bytes) throws Exception {
    String text = new String(bytes, UTF_8);
    return text.equals("null") ? null : Integer.valueOf(text);
  }
}
