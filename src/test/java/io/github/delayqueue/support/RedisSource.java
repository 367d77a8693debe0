package io.github.delayqueue.support;

/** Where the server comes from, as the property {@code redis.source} has it. */
enum RedisSource {
  ANY,
  DOCKER,
  PATH,
  EMBEDDED;

  static RedisSource configured() {
    String name = System.getProperty("redis.source", "");
    return switch (name) {
      case "" -> ANY;
      case "docker" -> DOCKER;
      case "path" -> PATH;
      case "embedded" -> EMBEDDED;
      default ->
          throw new IllegalArgumentException(
              "redis.source must be docker, path or embedded, but is '" + name + "'");
    };
  }
}
