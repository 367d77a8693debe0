package io.github.delayqueue.web;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import io.github.delayqueue.admin.Words;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.Optional;

/**
 * A payload as a page shows it.
 *
 * @param label its form and size
 */
record Payload(String label, String text) {
  static final Payload HIDDEN = new Payload("Hidden by --hide-payloads", "");
  private static final int HEX_BYTES = 512;

  static Payload of(byte[] bytes, int maxChars) {
    String size = Words.count(bytes.length, "byte");
    Optional<String> text = textOf(bytes);
    if (text.isEmpty()) {
      String hex =
          HexFormat.ofDelimiter(" ").formatHex(bytes, 0, Math.min(bytes.length, HEX_BYTES));
      return labelled("Binary, " + size, hex, bytes.length > HEX_BYTES);
    }
    Optional<String> json = formatJson(text.get(), maxChars);
    String whole = json.orElse(text.get());
    String start = Words.shorten(whole, maxChars);
    return labelled((json.isPresent() ? "JSON, " : "Text, ") + size, start, !start.equals(whole));
  }

  /** The payload for one line of a list, where it may be cut. */
  static String briefly(byte[] bytes) {
    return textOf(bytes).orElse("(binary, " + Words.count(bytes.length, "byte") + ")");
  }

  private static Optional<String> textOf(byte[] bytes) {
    return Words.textOf(bytes).filter(text -> text.indexOf('\0') < 0);
  }

  private static Payload labelled(String label, String text, boolean isCut) {
    return new Payload(isCut ? label + ". Only the start is shown." : label, text);
  }

  /** Copies token by token, which keeps every digit and every repeated name, and can stop early. */
  private static Optional<String> formatJson(String text, int maxChars) {
    StringWriter formatted = new StringWriter();
    JsonReader in = new JsonReader(new StringReader(text));
    in.setStrictness(Strictness.STRICT);
    JsonWriter out = new JsonWriter(formatted);
    out.setIndent("  ");
    try {
      if (in.peek() != JsonToken.BEGIN_OBJECT && in.peek() != JsonToken.BEGIN_ARRAY) {
        return Optional.empty();
      }
      // A character may take two places in the buffer.
      while (in.peek() != JsonToken.END_DOCUMENT
          && formatted.getBuffer().length() <= 2 * maxChars) {
        copyToken(in, out);
      }
      return Optional.of(formatted.toString());
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  private static void copyToken(JsonReader in, JsonWriter out) throws IOException {
    switch (in.peek()) {
      case BEGIN_OBJECT -> {
        in.beginObject();
        out.beginObject();
      }
      case END_OBJECT -> {
        in.endObject();
        out.endObject();
      }
      case BEGIN_ARRAY -> {
        in.beginArray();
        out.beginArray();
      }
      case END_ARRAY -> {
        in.endArray();
        out.endArray();
      }
      case NAME -> out.name(in.nextName());
      case STRING -> out.value(in.nextString());
      case NUMBER -> out.jsonValue(in.nextString());
      case BOOLEAN -> out.value(in.nextBoolean());
      case NULL, END_DOCUMENT -> {
        in.nextNull();
        out.nullValue();
      }
    }
  }
}
