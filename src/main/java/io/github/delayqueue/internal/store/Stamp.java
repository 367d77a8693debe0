package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Settings;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text in a shard's meta key that names its queue, its format, its kind and its count of
 * shards.
 */
public final class Stamp {
  /** The field of the meta key. */
  public static final String FIELD = "stamp";

  private static final Pattern TEXT =
      Pattern.compile(
          "(?s)format=(?:1|2( kind=counters)|2 kind=groups separator=(.)) shards=(\\d{1,3}) name=(.+)");

  private static final Pattern ANY_FORMAT =
      Pattern.compile("(?s)format=\\d+ .*?shards=\\d+ name=(.+)");

  /** What a stamp says of its queue. */
  public record Queue(String name, int shards, boolean counters, @Nullable String groupSeparator) {}

  final byte[] text;
  private final ScriptRunner runner;
  private final Keys keys;

  /** For one shard of several, the keys under the queue's own name, which hold no ids. */
  final @Nullable Keys root;

  Stamp(ScriptRunner runner, String queueName, Settings settings, Keys keys) {
    this.runner = runner;
    this.keys = keys;
    root = settings.shards > 1 ? new Keys(queueName) : null;
    String format =
        switch (settings.kind()) {
          case ORDINARY -> "format=1";
          case COUNTERS -> "format=2 kind=counters";
          case GROUPED -> "format=2 kind=groups separator=" + settings.groupSeparator;
        };
    text = (format + " shards=" + settings.shards + " name=" + queueName).getBytes(UTF_8);
  }

  /** Returns nothing for a format or a kind that this version does not know. */
  public static Optional<Queue> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new Queue(
                parts.group(4),
                Integer.parseInt(parts.group(3)),
                parts.group(1) != null,
                parts.group(2)))
        : Optional.empty();
  }

  /** The name of the queue, also in a stamp that {@link #parse} does not know. */
  public static Optional<String> nameIn(String text) {
    Matcher parts = ANY_FORMAT.matcher(text);
    return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
  }

  /** Whether stamp.lua found no stamp, or another one. */
  static boolean isMissing(DelayQueueException failure) {
    Throwable answer = failure.getCause();
    return answer != null && String.valueOf(answer.getMessage()).startsWith("UNOPENED ");
  }

  /** Throws if there is another stamp, and writes nothing. */
  void check(Patience patience) {
    open("check", patience);
  }

  /** Returns false if the shard's stamp was there already. */
  boolean write(Patience patience) {
    return open("write", patience);
  }

  /** Only a new shard needs the root, so a root whose node is down stalls no shard in use. */
  private boolean open(String mode, Patience patience) {
    if (root != null) {
      open(root, "root", mode, patience);
    }
    return open(keys, "shard", mode, patience);
  }

  private boolean open(Keys which, String role, String mode, Patience patience) {
    Args args = runner.args(text, ScriptRunner.NONE, ScriptRunner.NONE).add(role).add(mode);
    ScriptText.Linked script = Script.OPEN.text().linked();
    return runner
        .run(script.call(script.keyNames(which::bytes), args), patience)
        .fields()
        .has("written");
  }
}
