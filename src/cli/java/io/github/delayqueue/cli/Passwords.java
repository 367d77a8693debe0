package io.github.delayqueue.cli;

/** Keeps passwords out of messages, which often end in a log. It prefers to hide too much. */
final class Passwords {
  private Passwords() {}

  static String hide(String message) {
    return message
        .replaceFirst("(?i)(password=).*", "$1***")
        // A URL may be shortened before its @. As the path of a file, it has only one slash.
        // The tool's own description of a URL stays.
        .replaceFirst("(:/++)(?!\\[user:).*(@|\\.\\.\\.\")", "$1***$2")
        // Without a scheme, only the port tells a URL from an id such as mail:ann@example.com.
        .replaceAll(":(?!/)\\S+(@[\\w.-]+:\\d)", ":***$1");
  }
}
