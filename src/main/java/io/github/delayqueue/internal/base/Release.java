package io.github.delayqueue.internal.base;

/** Names this release. A manifest cannot, because applications repackage the jar. */
public final class Release {
  public static final String VERSION = "0.3.0";

  private Release() {}
}
