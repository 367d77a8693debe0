package io.github.delayqueue.admin;

import java.util.List;

/** The first rows of a list, and how many letters or groups there are in all. */
public record Top<T>(long total, List<T> rows) {
  /** The most rows to keep in memory. */
  public static final int MAX_ROWS = 10_000;
}
