package io.github.delayqueue.support;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import redis.embedded.core.ExecutableProvider;

/**
 * The server program behind every {@link RedisProcess}.
 *
 * @param path the executable
 * @param origin where it was found: {@code redis.binary}, {@code PATH} or {@code embedded}
 */
public record RedisBinary(Path path, String origin) {
  private static RedisBinary extracted;

  /**
   * Returns the binary that {@code redis.binary} names, else one from PATH, else the embedded one.
   * A {@code redis.source} of {@code path} or {@code embedded} forces that choice.
   */
  public static RedisBinary find() {
    RedisSource source = RedisSource.configured();
    if (isNamed()) {
      if (source == RedisSource.PATH || source == RedisSource.EMBEDDED) {
        throw new IllegalArgumentException(
            "redis.source and redis.binary both choose a binary; set only one");
      }
      return named();
    }
    return switch (source) {
      case PATH ->
          onPath()
              .orElseThrow(
                  () ->
                      new IllegalStateException(
                          "redis.source is path, but PATH has neither redis-server nor valkey-server"));
      case EMBEDDED -> embedded();
      case ANY, DOCKER -> onPath().orElseGet(RedisBinary::embedded);
    };
  }

  static boolean isNamed() {
    return !System.getProperty("redis.binary", "").isEmpty();
  }

  private static RedisBinary named() {
    Path path = Path.of(System.getProperty("redis.binary")).toAbsolutePath();
    if (!isProgram(path)) {
      throw new IllegalArgumentException("redis.binary is not an executable file: " + path);
    }
    return new RedisBinary(path, "redis.binary");
  }

  private static Optional<RedisBinary> onPath() {
    String[] directories = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
    return Stream.of("redis-server", "valkey-server")
        .flatMap(name -> Arrays.stream(directories).map(directory -> Path.of(directory, name)))
        .filter(RedisBinary::isProgram)
        .findFirst()
        .map(path -> new RedisBinary(path.toAbsolutePath(), "PATH"));
  }

  private static synchronized RedisBinary embedded() {
    if (System.getProperty("os.name").startsWith("Windows")) {
      throw new IllegalStateException(
          "The embedded Redis for Windows is older than 6.2; use Docker or WSL");
    }
    if (extracted == null) {
      try {
        File directory = Workspace.create().directory().toFile();
        File file = ExecutableProvider.newJarResourceProvider(directory).get();
        extracted = new RedisBinary(file.toPath(), "embedded");
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot extract the embedded Redis", e);
      }
    }
    return extracted;
  }

  private static boolean isProgram(Path path) {
    return Files.isRegularFile(path) && Files.isExecutable(path);
  }
}
