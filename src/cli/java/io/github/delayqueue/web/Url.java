package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.Position;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The relative URL of a page. Users' text is only ever a parameter, since browsers and proxies
 * rewrite a path that has slashes or dots.
 *
 * @param parameters each character of a value stands for one byte, so that any id has a URL
 */
record Url(String page, Map<String, String> parameters) {
  static final Url HOME = new Url("", Map.of());

  static Url parse(String page, @Nullable String query) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String pair : query == null ? new String[0] : query.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2 && parts[0].matches("[a-z]+")) {
        parameters.put(parts[0], URLDecoder.decode(parts[1], ISO_8859_1));
      }
    }
    return new Url(page, parameters);
  }

  /** One of the pages of a queue. */
  static Url of(String page, String queue) {
    return new Url(page, Map.of()).with("queue", queue);
  }

  /** A value of null takes the parameter away. */
  Url with(String name, @Nullable String text) {
    return withBytes(name, text == null ? null : text.getBytes(UTF_8));
  }

  Url withBytes(String name, byte @Nullable [] bytes) {
    Map<String, String> changed = new LinkedHashMap<>(parameters);
    changed.compute(name, (key, old) -> bytes == null ? null : new String(bytes, ISO_8859_1));
    return new Url(page, changed);
  }

  /** Another page, with those of these parameters that are named. */
  Url to(String otherPage, String... names) {
    Url url = new Url(otherPage, Map.of());
    for (String name : names) {
      url = url.withBytes(name, bytes(name).orElse(null));
    }
    return url;
  }

  boolean has(String name) {
    return parameters.containsKey(name);
  }

  boolean has(String name, String text) {
    return bytes(name).flatMap(Words::textOf).filter(text::equals).isPresent();
  }

  Optional<byte[]> bytes(String name) {
    return Optional.ofNullable(parameters.get(name)).map(value -> value.getBytes(ISO_8859_1));
  }

  Optional<String> text(String name) {
    return bytes(name).map(bytes -> Words.textOf(bytes).orElseThrow(() -> wrong(name)));
  }

  long number(String name) {
    return text(name)
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .orElseThrow(() -> wrong(name));
  }

  @Nullable Position position(String name) {
    try {
      return text(name).map(Position::ofCursor).orElse(null);
    } catch (IllegalArgumentException e) {
      throw wrong(name);
    }
  }

  String queue() {
    return text("queue").orElseThrow(() -> wrong("queue"));
  }

  byte[] id() {
    return bytes("id").filter(id -> id.length > 0).orElseThrow(() -> wrong("id"));
  }

  /** The parameters as they stand after the question mark. */
  String query() {
    return parameters.entrySet().stream()
        .map(one -> one.getKey() + "=" + URLEncoder.encode(one.getValue(), ISO_8859_1))
        .collect(Collectors.joining("&"));
  }

  @Override
  public String toString() {
    return (page.isEmpty() ? "./" : page) + (parameters.isEmpty() ? "" : "?" + query());
  }

  static Failure wrong(String name) {
    return Failure.badInput("The parameter \"" + name + "\" of the URL is missing or wrong.");
  }
}
