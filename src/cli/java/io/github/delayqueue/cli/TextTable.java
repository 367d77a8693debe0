package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.base.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints rows in columns. The first rows set the widths, so that any number can follow. */
final class TextTable implements AutoCloseable {
  private static final int SAMPLE_ROWS = 100;
  private static final int MAX_PADDING = 48;

  private final Terminal terminal;
  private final List<List<String>> unprinted = new ArrayList<>();
  private final int[] widths;
  private final boolean[] isNumber;
  private long rows;

  /** The first row is the header, if the table has one. */
  TextTable(Terminal terminal, int columns) {
    this.terminal = terminal;
    widths = new int[columns];
    isNumber = new boolean[columns];
  }

  static TextTable withHeader(Terminal terminal, @Nullable String... titles) {
    TextTable table = new TextTable(terminal, titles.length);
    table.row(Arrays.asList(titles));
    return table;
  }

  /** A column of numbers is aligned to the right. A column of nulls is left out. */
  void row(@Nullable Object... cells) {
    row(Arrays.asList(cells));
  }

  private void row(List<?> given) {
    Object[] cells = given.stream().filter(Objects::nonNull).toArray();
    List<String> row = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      row.add(
          cells[i] instanceof Number n
              ? Words.number(n.longValue())
              : Log.escape(cells[i].toString()));
      if (rows < SAMPLE_ROWS) {
        widths[i] = Math.max(widths[i], Math.min(MAX_PADDING, row.get(i).length()));
        isNumber[i] |= cells[i] instanceof Number;
      }
    }
    unprinted.add(row);
    if (++rows >= SAMPLE_ROWS) {
      close();
    }
  }

  @Override
  public void close() {
    for (List<String> row : unprinted) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - row.get(i).length()));
        line.append(isNumber[i] ? padding + row.get(i) : row.get(i) + padding).append("  ");
      }
      terminal.print(line.toString().stripTrailing());
    }
    unprinted.clear();
  }
}
