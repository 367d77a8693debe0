package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.QueueKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Writes what {@code .ci/lua} gives to luacheck. */
public final class LuaDump {
  private LuaDump() {}

  /**
   * Takes the folder to write into, and then the folders of Lua files. Each file goes into {@code
   * joined} with those that it needs, and into {@code linked} as Redis would get it.
   */
  public static void main(String[] args) throws IOException {
    Path joined = Files.createDirectories(Path.of(args[0], "joined"));
    Path linked = Files.createDirectories(Path.of(args[0], "linked"));
    for (int i = 1; i < args.length; i++) {
      Path root = Path.of(args[i]);
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          String path = root.relativize(file).toString();
          String source = LuaFiles.join(path.replaceFirst("\\.lua$", ""));
          Files.writeString(joined.resolve(path.replace('/', '.')), source);
          for (QueueKind kind : QueueKind.values()) {
            Files.writeString(
                linked.resolve(kind + "." + path.replace('/', '.')),
                Linker.link(source, kind).source());
          }
        }
      }
    }
  }
}
