package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.admin.Contents;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Monitor;
import io.github.delayqueue.admin.Words;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A file of JSON Lines, which an import reads twice: to check it, and to write it. */
final class ImportFile implements AutoCloseable {
  /** How many ids and letters a file has, and what tells it from other files of counters. */
  record Summary(long values, String digest) {}

  private final String label;
  private final InputStream source;
  private final Path path;
  private final boolean isCopy;

  private ImportFile(String label, InputStream source, Path path, boolean isCopy) {
    this.label = label;
    this.source = source;
    this.path = path;
    this.isCopy = isCopy;
  }

  /** A pipe, or standard input for the name "-", can be read only once, so the check copies it. */
  static ImportFile open(String name, InputStream standardInput) throws IOException {
    boolean isInput = name.equals("-");
    Path path = Path.of(name);
    if (!isInput && (!Files.isReadable(path) || Files.isDirectory(path))) {
      String cause =
          Files.isDirectory(path)
              ? "it is a directory"
              : Files.exists(path) ? "permission is denied" : "there is no such file";
      throw Failure.badInput("Cannot read " + name + ": " + cause + ".");
    }
    InputStream source = isInput ? standardInput : Files.newInputStream(path);
    if (!isInput && Files.isRegularFile(path)) {
      return new ImportFile(name, source, path, false);
    }
    Path copy = Files.createTempFile("delay-queue-", ".jsonl");
    copy.toFile().deleteOnExit();
    return new ImportFile(isInput ? "Standard input" : name, source, copy, true);
  }

  /**
   * The first reading. It stops at the first wrong line, which may be one that {@code checks}
   * refuses.
   */
  Summary check(Contents checks, Monitor.Progress progress) throws IOException {
    long values = 0;
    ExportReader reader = new ExportReader(checks);
    MessageDigest digest = sha256();
    try (OutputStream copy =
        isCopy
            ? new BufferedOutputStream(Files.newOutputStream(path))
            : OutputStream.nullOutputStream()) {
      LineReader lines = new LineReader(source);
      try {
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
          String json = jsonIn(line);
          if (reader.read(json)) {
            if (reader.kind().hasCounters()) {
              digest.update(json.getBytes(UTF_8));
            }
            values++;
            progress.advance(1);
          }
          copy.write(line);
          copy.write('\n');
        }
      } catch (IllegalArgumentException e) {
        throw wrong(lines, String.valueOf(e.getMessage()));
      } catch (OutOfMemoryError e) {
        throw wrong(lines, "the line is too long for Java's heap; give java a larger -Xmx");
      }
    }
    return new Summary(values, HexFormat.of().formatHex(digest.digest()));
  }

  /** The second reading. */
  void readInto(Contents contents, Monitor.Progress progress) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      LineReader lines = new LineReader(in);
      ExportReader reader = new ExportReader(contents);
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        if (reader.read(jsonIn(line))) {
          progress.advance(1);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
    if (isCopy) {
      Files.deleteIfExists(path);
    }
  }

  private Failure wrong(LineReader lines, String cause) {
    return Failure.badInput(
        label + ", line " + lines.number() + ": " + cause + ". Nothing was imported.");
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String jsonIn(byte[] bytes) {
    String line =
        Words.textOf(bytes)
            .filter(text -> text.indexOf(0) < 0)
            .orElseThrow(
                () ->
                    new IllegalArgumentException("this is not UTF-8 text; save the file as UTF-8"));
    // Files that were joined together have a byte-order mark at the start of each part.
    return (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
  }
}
