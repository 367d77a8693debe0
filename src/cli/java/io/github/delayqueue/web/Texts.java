package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes every part of users' text visible. The templates escape it for HTML afterwards. */
final class Texts {
  private static final Pattern WITHIN_A_LINE = Pattern.compile("[^\\n\\t]+");

  private Texts() {}

  /** A name in one line, with its control characters escaped as the commands do it. */
  static String of(String name) {
    return name.isEmpty() ? "(empty)" : Log.escape(name);
  }

  /** A byte that is not part of UTF-8 text becomes \x and two hexadecimal digits. */
  static String of(byte[] id) {
    ByteBuffer in = ByteBuffer.wrap(id);
    CharBuffer out = CharBuffer.allocate(4 * id.length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, out, true).isError()) {
      out.put("\\x" + HexFormat.of().toHexDigits(in.get()));
    }
    return of(out.flip().toString());
  }

  /** Keeps line breaks and tabs, and escapes the other characters that cannot be seen. */
  static String ofLines(String text) {
    return WITHIN_A_LINE
        .matcher(text.replace("\r\n", "\n"))
        .replaceAll(part -> Matcher.quoteReplacement(Log.escape(part.group())));
  }
}
