package io.github.delayqueue.web;

import org.jspecify.annotations.Nullable;

/** The links under a list. A page begins after a row, so it keeps its place while rows go. */
record Pager(@Nullable Url first, @Nullable Url next) {
  /** The {@code last} row of this page is null if no page follows. */
  static Pager of(Url here, String parameter, @Nullable String last) {
    return new Pager(
        here.has(parameter) ? here.with(parameter, null) : null,
        last == null ? null : here.with(parameter, last));
  }

  boolean hasLinks() {
    return first != null || next != null;
  }
}
