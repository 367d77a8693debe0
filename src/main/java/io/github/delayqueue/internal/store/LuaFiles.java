package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Joins a Lua file with the files that it names in lines of the form {@code -- Needs: clock
 * add/turn}. Each comes once, after all that it needs itself, and otherwise in the order of the
 * names. A name without a folder is in {@code shared}, and protocol.lua always comes first.
 */
final class LuaFiles {
  private static final Pattern NEEDS = Pattern.compile("^-- Needs: (.+)$", Pattern.MULTILINE);

  private final Set<String> included = new HashSet<>();
  private final StringBuilder text = new StringBuilder();

  private LuaFiles() {}

  /** The file is named by its path below the folder {@code lua}, without its extension. */
  static String join(String file) {
    LuaFiles files = new LuaFiles();
    files.include("shared/protocol");
    files.include(file);
    return files.text.toString();
  }

  private void include(String file) {
    if (!included.add(file)) {
      return;
    }
    String source = read(file);
    for (Matcher line = NEEDS.matcher(source); line.find(); ) {
      for (String need : line.group(1).split(" ", -1)) {
        include(need.contains("/") ? need : "shared/" + need);
      }
    }
    text.append(source);
  }

  private static String read(String file) {
    try (InputStream stream = LuaFiles.class.getResourceAsStream("lua/" + file + ".lua")) {
      return new String(Objects.requireNonNull(stream, file).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
