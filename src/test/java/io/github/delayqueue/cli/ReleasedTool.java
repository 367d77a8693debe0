package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.support.ReleasedJar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;

/**
 * The tool's jar of a release. It runs in a class loader, because a JVM for each command is slow.
 */
final class ReleasedTool implements AutoCloseable {
  private final URLClassLoader loader;
  private final Constructor<?> terminal;
  private final Method run;

  ReleasedTool(String version) throws IOException, ReflectiveOperationException {
    Path jar = ReleasedJar.find(version).path().resolveSibling("delay-queue.jar");
    loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    terminal =
        loader
            .loadClass("io.github.delayqueue.cli.Terminal")
            .getDeclaredConstructor(InputStream.class, OutputStream.class, OutputStream.class);
    run =
        loader
            .loadClass("io.github.delayqueue.cli.Main")
            .getDeclaredMethod("run", String[].class, terminal.getDeclaringClass(), Map.class);
    terminal.setAccessible(true);
    run.setAccessible(true);
  }

  /** Runs with the environment and the input of the given tool. */
  Tool.Outcome runLike(Tool tool, String... args) throws ReflectiveOperationException {
    InputStream in = new ByteArrayInputStream(tool.input().getBytes(UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code = (int) run.invoke(null, args, terminal.newInstance(in, out, err), tool.environment());
    return new Tool.Outcome(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
