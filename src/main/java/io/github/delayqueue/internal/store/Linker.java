package io.github.delayqueue.internal.store;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Turns the joined files of a script into what Redis runs. At every call Lua builds each function
 * again, with a link to each local variable that it uses, and in a short script that takes longer
 * than the commands. So the keys and {@code call} are not variables, and a function that nothing
 * uses is left out.
 */
final class Linker {
  /** A string, a comment or a name. Scripts use only single quotes and line comments. */
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|--.*|\\w+");

  /** A whole function that is not inside anything else, or else one line. */
  private static final Pattern PIECE =
      Pattern.compile("^local function (\\w+)\\((?s:.*?)^end$|^.+", Pattern.MULTILINE);

  private Linker() {}

  static String link(String source, List<Key> keys) {
    Map<String, String> longNames = new HashMap<>(Map.of("call", "redis.call"));
    for (int i = 0; i < keys.size(); i++) {
      longNames.put(keys.get(i).name(), "KEYS[" + (i + 1) + "]");
    }

    // A function can be used only below its definition, so one pass from the end finds them all.
    List<MatchResult> pieces = PIECE.matcher(source).results().toList();
    Set<String> used = new HashSet<>();
    Deque<String> kept = new ArrayDeque<>();
    for (int i = pieces.size() - 1; i >= 0; i--) {
      String function = pieces.get(i).group(1);
      if (function == null || used.contains(function)) {
        kept.push(expand(pieces.get(i).group(), longNames, used));
      }
    }
    return String.join("\n", kept);
  }

  /** Drops the comments, writes the names out, and adds what it meets to {@code used}. */
  private static String expand(String piece, Map<String, String> longNames, Set<String> used) {
    return TOKEN
        .matcher(piece)
        .replaceAll(
            token -> {
              used.add(token.group());
              return token.group().startsWith("--")
                  ? ""
                  : longNames.getOrDefault(token.group(), "$0");
            });
  }
}
