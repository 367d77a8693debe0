package it.orders;

import it.support.Expect;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplicationAotProcessor;

/** Runs an application in a JVM of its own. */
public final class Launcher {
  public static final String CLASS_PATH = System.getProperty("java.class.path");
  static final String AOT = "target/aot/";

  private Launcher() {}

  /** Returns the class path of the result. */
  public static String processAheadOfTime(String application, List<String> settings)
      throws Exception {
    java(
        CLASS_PATH,
        settings,
        SpringApplicationAotProcessor.class.getName(),
        application,
        AOT + "sources",
        AOT + "resources",
        AOT + "classes",
        "it",
        "orders");
    String path = String.join(File.pathSeparator, AOT + "classes", AOT + "resources", CLASS_PATH);
    List<String> javac =
        new ArrayList<>(List.of("com.sun.tools.javac.Main", "-cp", path, "-d", AOT + "classes"));
    filesIn(AOT + "sources").forEach(source -> javac.add(source.toString()));
    java(path, List.of(), javac.toArray(String[]::new));
    return path;
  }

  static List<Path> filesIn(String directory) throws Exception {
    try (Stream<Path> files = Files.walk(Path.of(directory))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  /** Returns what the process printed. */
  public static String java(String classPath, List<String> settings, String... arguments)
      throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-cp", classPath));
    command.addAll(settings);
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile(Path.of("target"), "orders", ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    int code = process.waitFor();
    String printed = Files.readString(log);
    Expect.equal(0, code, "the exit code after " + printed);
    return printed;
  }
}
