package io.github.delayqueue.support;

/** The fields of a reply to INFO or CLUSTER INFO. */
record ServerInfo(String text) {
  /** Returns the field's value, or the empty string if the server did not report it. */
  String get(String field) {
    return text.lines()
        .filter(line -> line.startsWith(field + ":"))
        .map(line -> line.substring(field.length() + 1))
        .findFirst()
        .orElse("");
  }

  String product() {
    String valkey = get("valkey_version");
    return valkey.isEmpty() ? "Redis " + get("redis_version") : "Valkey " + valkey;
  }
}
