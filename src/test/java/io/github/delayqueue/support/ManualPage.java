package io.github.delayqueue.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The Java examples on pages of the manual, which are static methods, compiled as one class. */
public final class ManualPage implements AutoCloseable {
  private static final String HEAD =
      """
      import io.github.delayqueue.*;
      import java.io.IOException;
      import java.sql.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.CompletableFuture;
      import java.util.concurrent.Semaphore;
      import java.util.function.*;
      import javax.sql.DataSource;
      import redis.clients.jedis.UnifiedJedis;
      class Examples {
      """;

  private final URLClassLoader examples;

  private ManualPage(URLClassLoader examples) {
    this.examples = examples;
  }

  public static ManualPage compile(Path folder, String... pages) throws IOException {
    List<String> methods = new ArrayList<>();
    for (String page : pages) {
      methods.addAll(blocks(page, "java"));
    }
    Path file =
        Files.writeString(folder.resolve("Examples.java"), HEAD + String.join("", methods) + "}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", file.toString()))
        .isZero();
    return new ManualPage(new URLClassLoader(new URL[] {folder.toUri().toURL()}));
  }

  /** The page's blocks of code in that language. */
  public static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  public Object call(String method, Object... arguments) throws Exception {
    Method found =
        Stream.of(examples.loadClass("Examples").getDeclaredMethods())
            .filter(each -> each.getName().equals(method))
            .findAny()
            .orElseThrow();
    found.setAccessible(true);
    try {
      return found.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }

  @Override
  public void close() throws IOException {
    examples.close();
  }
}
