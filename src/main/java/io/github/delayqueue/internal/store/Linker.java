package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.QueueKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns the joined files of a script into what Redis runs. At every call Lua builds each function
 * again, with a link to each local variable that it uses, and in a short script that takes longer
 * than the commands. So the keys and {@code call} are not variables, and a function that nothing
 * uses is left out.
 *
 * <p>{@code COUNTERS} and {@code GROUPED} are constants. What stands under {@code if COUNTERS then}
 * or {@code if GROUPED then} is left out for any other kind of queue, which so pays nothing for it.
 */
final class Linker {
  /** A script, and the keys that it names. */
  record Output(String source, List<Key> keys) {}

  /** A string, a comment or a name. Scripts use only single quotes and line comments. */
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|--.*|\\w+");

  /** A whole function that is not inside anything else, or else one line. */
  private static final Pattern PIECE =
      Pattern.compile("^local function (\\w+)\\((?s:.*?)^end$|^.+", Pattern.MULTILINE);

  /** A test of the kind, and the lines below it that are indented further. */
  private static final Pattern KIND_BLOCK =
      Pattern.compile("^(( *)if (COUNTERS|GROUPED) then\\R)(?:\\2 .*\\R)*", Pattern.MULTILINE);

  private Linker() {}

  static Output link(String joined, QueueKind kind) {
    String source = dropOtherKinds(joined, kind);
    // A function can be used only below its definition, so one pass from the end finds them all.
    List<MatchResult> pieces = PIECE.matcher(source).results().toList();
    Set<String> used = new HashSet<>();
    Deque<String> kept = new ArrayDeque<>();
    for (int i = pieces.size() - 1; i >= 0; i--) {
      String function = pieces.get(i).group(1);
      if (function == null || used.contains(function)) {
        kept.push(pieces.get(i).group());
        TOKEN.matcher(pieces.get(i).group()).results().forEach(token -> used.add(token.group()));
      }
    }
    List<Key> keys = Stream.of(Key.values()).filter(key -> used.contains(key.name())).toList();
    return new Output(expand(String.join("\n", kept), keys, kind), keys);
  }

  private static String dropOtherKinds(String source, QueueKind kind) {
    return KIND_BLOCK
        .matcher(source)
        .replaceAll(block -> block.group(3).equals(kind.name()) ? "$0" : "$1");
  }

  /** Drops the comments, and writes the names out. */
  private static String expand(String source, List<Key> keys, QueueKind kind) {
    Map<String, String> longNames = new HashMap<>(Map.of("call", "redis.call"));
    for (QueueKind named : QueueKind.values()) {
      longNames.put(named.name(), String.valueOf(named == kind));
    }
    for (int i = 0; i < keys.size(); i++) {
      longNames.put(keys.get(i).name(), "KEYS[" + (i + 1) + "]");
    }
    return TOKEN
        .matcher(source)
        .replaceAll(
            token ->
                token.group().startsWith("--") ? "" : longNames.getOrDefault(token.group(), "$0"));
  }
}
