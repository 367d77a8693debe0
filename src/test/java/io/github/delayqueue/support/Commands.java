package io.github.delayqueue.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Runs short commands of the operating system and the JDK. */
final class Commands {
  private Commands() {}

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  static void signal(Process process, String signal) {
    if (!process.isAlive()) {
      throw new IllegalStateException("Process " + process.pid() + " has ended");
    }
    // The shell's built-in, because slim systems have no kill program.
    run("/bin/sh", "-c", "kill -" + signal + " " + process.pid());
  }

  static void run(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed: " + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
