package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads lines that end in LF, CRLF or CR. Unlike a BufferedReader, it limits their length. */
final class LineReader {
  /**
   * A line is parsed in several copies. The longest that an export writes is about 768 MiB: two
   * payloads of 64 MiB, with an escape of six characters for each byte.
   */
  private static final long MAX_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int end;
  private boolean afterCarriageReturn;
  private long number;

  LineReader(InputStream in) {
    this.in = in;
  }

  /** Returns null at the end. A line over the limit is an {@link IllegalArgumentException}. */
  byte @Nullable [] next() throws IOException {
    number++;
    if (afterCarriageReturn && hasMore() && buffer[position] == '\n') {
      position++;
    }
    // Pieces need no more memory than the line itself, so the limit is reached before the heap's.
    List<byte[]> pieces = new ArrayList<>();
    int length = 0;
    while (hasMore()) {
      int start = position;
      while (position < end && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      pieces.add(Arrays.copyOfRange(buffer, start, position));
      length += position - start;
      if (length > MAX_BYTES) {
        throw new IllegalArgumentException(
            "the line is over the limit of "
                + Words.count(MAX_BYTES, "byte")
                + ", which is a quarter of Java's heap (-Xmx) and at most 1 GiB");
      } else if (position < end) {
        afterCarriageReturn = buffer[position++] == '\r';
        break;
      }
    }
    ByteBuffer line = ByteBuffer.allocate(length);
    pieces.forEach(line::put);
    return pieces.isEmpty() ? null : line.array();
  }

  /** The number of the line that was asked for last. */
  long number() {
    return number;
  }

  private boolean hasMore() throws IOException {
    if (position == end) {
      position = 0;
      end = in.read(buffer);
    }
    return position < end;
  }
}
