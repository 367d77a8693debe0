package io.github.delayqueue.cli;

import static io.github.delayqueue.cli.Parsing.quote;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.github.delayqueue.internal.base.Checks;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fields of one JSON object in a user's file. A null counts as absent. What is wrong is an
 * {@link IllegalArgumentException} that names the field.
 */
final class JsonFields {
  private static final String ONE_OBJECT = "each line must hold one whole JSON object";

  /** A value is a String, which may be a number as it was written, a Boolean or a nested object. */
  private final Map<String, Object> unread = new LinkedHashMap<>();

  static JsonFields parse(String line) {
    JsonReader reader = new JsonReader(new StringReader(line));
    reader.setStrictness(Strictness.STRICT);
    try {
      if (reader.peek() != JsonToken.BEGIN_OBJECT) {
        throw new IllegalArgumentException(ONE_OBJECT + ", which begins with {");
      }
      JsonFields fields = new JsonFields(reader);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new IllegalArgumentException(ONE_OBJECT + ", and nothing after it");
      }
      return fields;
    } catch (EOFException e) {
      throw new IllegalArgumentException("the line ends too soon; " + ONE_OBJECT, e);
    } catch (IOException e) {
      Matcher column = Pattern.compile("column \\d+").matcher(String.valueOf(e.getMessage()));
      throw new IllegalArgumentException(
          "this is not valid JSON"
              + (column.find() ? " near " + column.group() : "")
              + "; "
              + ONE_OBJECT,
          e);
    }
  }

  private JsonFields(JsonReader reader) throws IOException {
    Set<String> names = new HashSet<>();
    reader.beginObject();
    while (reader.hasNext()) {
      String name = reader.nextName();
      if (!names.add(name)) {
        throw new IllegalArgumentException("the field " + quote(name) + " appears twice");
      }
      switch (reader.peek()) {
        case NULL -> reader.nextNull();
        case BOOLEAN -> unread.put(name, reader.nextBoolean());
        case STRING, NUMBER -> unread.put(name, reader.nextString());
        case BEGIN_OBJECT -> unread.put(name, new JsonFields(reader));
        default ->
            throw new IllegalArgumentException("the field " + quote(name) + " must not be a list");
      }
    }
    reader.endObject();
  }

  <T> T required(String name, Function<String, Optional<T>> read) {
    return read.apply(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the field " + quote(name) + " is missing" + similarTo(name)));
  }

  Optional<String> text(String name) {
    return take(name, String.class, "text in quotes");
  }

  boolean flag(String name) {
    return take(name, Boolean.class, "true or false").orElse(false);
  }

  Optional<Long> number(String name, long most) {
    return number(name, 0, most);
  }

  Optional<Long> number(String name, long least, long most) {
    return take(name, String.class, "a number")
        .map(
            text ->
                // A tool that prints an exponent has usually rounded the number.
                Optional.of(text.strip().replaceFirst("\\.0+$", ""))
                    .filter(digits -> digits.matches("-?\\d{1,19}"))
                    .map(BigInteger::new)
                    .filter(number -> number.bitLength() < Long.SIZE)
                    .map(BigInteger::longValue)
                    .filter(number -> number >= least && number <= most)
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                name
                                    + " must be a whole number from "
                                    + least
                                    + " to "
                                    + most
                                    + ", but is "
                                    + quote(text))));
  }

  List<String> unreadNames() {
    return List.copyOf(unread.keySet());
  }

  /** A fraction of a millisecond is rounded up, so that nothing is early. */
  Optional<Instant> time(String name) {
    return text(name)
        .map(
            text ->
                within(
                    name,
                    () ->
                        Instant.ofEpochMilli(
                            Checks.dueAt(
                                Parsing.time(text)
                                    .plusNanos(999_999)
                                    .truncatedTo(ChronoUnit.MILLIS)))));
  }

  /** Reads the field, or the one whose name ends in Base64. */
  Optional<byte[]> bytes(String name, Function<String, byte[]> encode) {
    Optional<byte[]> plain = text(name).map(encode);
    Optional<byte[]> coded =
        text(name + "Base64")
            .map(text -> within(name + "Base64", () -> Base64.getDecoder().decode(text)));
    if (plain.isPresent() && coded.isPresent()) {
      throw new IllegalArgumentException("give only one of " + name + " and " + name + "Base64");
    }
    return plain.or(() -> coded);
  }

  <T> Optional<T> object(String name, Function<JsonFields, T> read) {
    return take(name, JsonFields.class, "an object")
        .map(fields -> within(name, () -> fields.whole(read)));
  }

  /** Refuses a field that is left over. A misspelt one would lose its value without a word. */
  <T> T whole(Function<JsonFields, T> read) {
    T value = read.apply(this);
    if (!unread.isEmpty()) {
      throw new IllegalArgumentException(
          "the field " + quote(unread.keySet().iterator().next()) + " is unknown");
    }
    return value;
  }

  private String similarTo(String name) {
    return unread.keySet().stream()
        .filter(other -> other.replaceAll("[\\W_]", "").equalsIgnoreCase(name))
        .map(other -> "; rename " + quote(other))
        .findFirst()
        .orElse("");
  }

  private <T> Optional<T> take(String name, Class<T> type, String expected) {
    Object value = unread.remove(name);
    if (value != null && !type.isInstance(value)) {
      throw new IllegalArgumentException("the field " + quote(name) + " must be " + expected);
    }
    return Optional.ofNullable(value).map(type::cast);
  }

  private static <T> T within(String name, Supplier<T> read) {
    try {
      return read.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
    }
  }
}
