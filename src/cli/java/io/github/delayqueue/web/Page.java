package io.github.delayqueue.web;

/**
 * An answer that a template shows.
 *
 * @param view the record that fills the template
 * @param isLive whether the page goes on refreshing itself once it is complete
 */
record Page(int status, String template, String title, Object view, boolean isLive) {
  /** The rows in one page of a list. */
  static final int ROWS = 50;

  static Page of(String template, String title, Object view) {
    return new Page(200, template, title, view, true);
  }
}
