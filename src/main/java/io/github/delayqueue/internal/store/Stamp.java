package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Patience;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text in a shard's meta key that names its queue, its format and its count of shards. */
final class Stamp {
  private static final int FORMAT = 1;

  final byte[] text;
  private final ScriptRunner runner;
  private final Keys keys;

  /** For one shard of several, the keys under the queue's own name, which hold only the stamp. */
  final @Nullable Keys root;

  Stamp(ScriptRunner runner, String queueName, int shards, Keys keys) {
    this.runner = runner;
    this.keys = keys;
    root = shards > 1 ? new Keys(queueName) : null;
    text = ("format=" + FORMAT + " shards=" + shards + " name=" + queueName).getBytes(UTF_8);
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
    Args args = new Args().add("").add(text).add("").add("").add(role).add(mode);
    List<byte[]> scriptKeys = Script.OPEN.text().keys().stream().map(which::bytes).toList();
    return runner.run(Script.OPEN.text().call(scriptKeys, args), patience).fields().has("written");
  }
}
