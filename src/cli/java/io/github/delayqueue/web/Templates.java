package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import io.github.delayqueue.admin.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Fills the templates of this package's resources. Every value is escaped. */
final class Templates {
  private final Mustache.Compiler compiler =
      Mustache.compiler()
          .emptyStringIsFalse(true)
          .withFormatter(Templates::format)
          .withEscaper(text -> Escapers.HTML.escape(Texts.ofLines(text)))
          .withLoader(name -> new StringReader(resource(name + ".html")));
  private final Map<String, Template> compiled = new ConcurrentHashMap<>();

  /** A name that the {@code view} lacks is looked up in the {@code frame}. */
  String fill(String template, Object view, Object frame) {
    StringWriter html = new StringWriter();
    compiled
        .computeIfAbsent(template, name -> compiler.compile(resource(name + ".html")))
        .execute(view, frame, html);
    return html.toString();
  }

  static String resource(String name) {
    try (InputStream in = Templates.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A long is a count for people to read. An int may be a coordinate, and stays plain. */
  private static String format(Object value) {
    if (value instanceof Long count) {
      return Words.number(count);
    }
    return value instanceof Duration time ? Words.duration(time) : value.toString();
  }
}
