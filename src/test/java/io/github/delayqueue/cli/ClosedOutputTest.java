package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.TestRedis;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Standard output that does not take the whole result. */
class ClosedOutputTest extends ToolCase {
  @BeforeEach
  void fillMoreThanAPipeHolds() {
    open(realTime()).addBatch(anyIds(10_000), LATER);
  }

  /** Runs the tool in its own process, as in {@code | head -1}. */
  private Tool.Outcome readingOneLine(String... args) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of("--url", "redis://" + TestRedis.shared().address()));
    command.addAll(List.of(args));
    Process tool = new ProcessBuilder(command).start();
    closing((AutoCloseable) tool::destroy);
    String line;
    try (BufferedReader out = tool.inputReader()) {
      line = out.readLine();
    }
    String errors = new String(tool.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Tool.Outcome(tool.waitFor(), line, errors);
  }

  @Test
  void aListEndsQuietlyWhenItsReaderHasEnough() throws Exception {
    Tool.Outcome outcome = readingOneLine("list", name, "--all");
    assertThat(outcome.out()).startsWith("DUE");
    assertThat(outcome.err().lines()).allMatch(line -> line.startsWith("Listing ids: "));
    assertThat(outcome.code()).isZero();
  }

  @Test
  void anExportThatIsCutShortFails() throws Exception {
    readingOneLine("export", name).failsWith(1, "not complete");
  }

  @Test
  void aListToAFullDiskFails() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), full, err);
    assertThat(Main.run(new String[] {"list", name}, terminal, tool().environment())).isOne();
    assertThat(err.toString(StandardCharsets.UTF_8)).contains("No space left");
  }
}
