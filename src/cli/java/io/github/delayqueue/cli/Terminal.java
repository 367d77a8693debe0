package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.internal.base.Log;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/**
 * The tool's streams. Results go to standard output, and all else to standard error. Every line is
 * escaped here, so that users' text cannot steer a terminal. In JSON those escapes keep the value.
 */
final class Terminal {
  /** The program that reads the results has closed its end of the pipe. */
  static final class PipeClosed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  final InputStream in;
  private final Writer out;
  private final PrintWriter err;

  Terminal(InputStream in, OutputStream out, OutputStream err) {
    this.in = in;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    this.err = new PrintWriter(err, true, UTF_8);
  }

  void print(String line) {
    try {
      out.append(Log.escape(line)).append('\n');
    } catch (IOException e) {
      throw failureOf(e);
    }
  }

  void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw failureOf(e);
    }
  }

  void flushAfterFailure() {
    try {
      out.flush();
    } catch (IOException e) {
      // The first failure is the one to report.
    }
  }

  /** Tells the operator something that is not part of the result. */
  void tell(String line) {
    err.println(Passwords.hide(Log.escape(line)));
  }

  /** Returns only if the operator agrees. */
  void confirm(String plan) {
    tell(plan);
    err.print("Continue? [y/N] ");
    err.flush();
    String answer;
    try {
      answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (answer == null) {
      err.println();
      throw new Failure(
          Failure.Kind.NOT_CONFIRMED, "Nothing was changed. To run without a question, add --yes.");
    } else if (!answer.strip().matches("(?i)y|yes")) {
      throw new Failure(Failure.Kind.NOT_CONFIRMED, "Nothing was changed.");
    }
  }

  /** Java gives no error code, and the text is in the user's language. So this makes a sample. */
  private static RuntimeException failureOf(IOException error) {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
    } catch (IOException brokenPipe) {
      if (Objects.equals(brokenPipe.getMessage(), error.getMessage())) {
        return new PipeClosed();
      }
    }
    return new UncheckedIOException(error);
  }
}
