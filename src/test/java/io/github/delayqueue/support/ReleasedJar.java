package io.github.delayqueue.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueue;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The jar of a release, which a child JVM can have in place of the library under test. */
public final class ReleasedJar {
  private final Path jar;

  private ReleasedJar(Path jar) {
    this.jar = jar;
  }

  /** Returns the version of each release, oldest first. */
  public static List<String> versions() {
    return outputOf(".ci/release-versions").lines().toList();
  }

  /** Finds the first release. */
  public static ReleasedJar find() {
    return find(versions().get(0));
  }

  /** The first call on a machine builds the jar, which needs bash, git and Maven. */
  public static ReleasedJar find(String version) {
    return new ReleasedJar(Path.of(outputOf(".ci/release-jar", version)));
  }

  private static String outputOf(String script, String... args) {
    ProcessBuilder builder = new ProcessBuilder("bash", script);
    builder.command().addAll(List.of(args));
    try (Workspace workspace = Workspace.create()) {
      Process process = workspace.start(builder.redirectError(workspace.file("log")));
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(script + " failed: " + workspace.read("log"));
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the jar or directory from which this JVM has the library. */
  public static Path libraryInUse() {
    URL source = DelayQueue.class.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(URI.create(source.toString()));
  }

  public Path path() {
    return jar;
  }

  /** The main class must not reach any name that is newer than the release. */
  public ChildJvm start(Class<?> mainClass, String... args) {
    // A child JVM gets the class path of its main class's loader.
    try (URLClassLoader loader =
        new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader())) {
      return ChildJvm.start(loader.loadClass(mainClass.getName()), args);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private URL[] classPath() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        Path path = Path.of(entry).toAbsolutePath();
        urls.add((path.equals(libraryInUse()) ? jar : path).toUri().toURL());
      }
    }
    return urls.toArray(URL[]::new);
  }
}
