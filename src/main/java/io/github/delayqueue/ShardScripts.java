package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a script of one shard what prelude.lua and receipt.lua expect, and stamps the shard. */
final class ShardScripts {
  private static final int FORMAT = 1;

  /** A receipt's key, and the number of the last call that used it: always 16 digits. */
  private static final class Receipt {
    final byte[] key;
    long serial = 1_000_000_000_000_000L;

    Receipt(byte[] key) {
      this.key = key;
    }
  }

  /** Keeps the receipt of a call that failed, so that the next one asks for that call's answer. */
  static final class Resend {
    private @Nullable Receipt unanswered;

    boolean isOwedAnAnswer() {
      return unanswered != null;
    }
  }

  private final ScriptRunner runner;
  private final Events events;
  private final Keys keys;

  /** For one shard of several, the keys under the queue's own name, which hold only the stamp. */
  private final @Nullable Keys root;

  private final @Nullable ReplicaAcks replicaAcks;
  private final byte[] stamp;
  private final byte[] channel;
  private final byte[] lock;

  /** Receipts are reused, so Redis holds no more of them than there were calls at one time. */
  private final Deque<Receipt> freeReceipts = new ConcurrentLinkedDeque<>();

  /** Whether a script has seen the stamp, after which its absence means a lost key. */
  private volatile boolean stampSeen;

  ShardScripts(ScriptRunner runner, Events events, Settings settings, String name, Keys keys) {
    this.runner = runner;
    this.events = events;
    this.keys = keys;
    root = settings.shards > 1 ? new Keys(name) : null;
    replicaAcks =
        settings.replicas > 0
            ? new ReplicaAcks(runner, settings.replicas, settings.replicaTimeoutMillis)
            : null;
    stamp = ("format=" + FORMAT + " shards=" + settings.shards + " name=" + name).getBytes(UTF_8);
    channel = (settings.hints ? keys.channel() : "").getBytes(UTF_8);
    lock = Objects.requireNonNullElse(settings.lockKey, keys.lock()).getBytes(UTF_8);
  }

  Reply run(
      Script script, Consumer<Args> ownArgs, BooleanSupplier keepTrying, @Nullable Resend resend) {
    List<byte[]> scriptKeys = keys.first(script.keyCount);
    Args args = runner.args().add(stamp).add(channel);
    if (!script.hasReceipt) {
      ownArgs.accept(args);
      return new Reply(runStamped(script, scriptKeys, args, keepTrying));
    }

    Receipt receipt =
        resend != null && resend.unanswered != null ? resend.unanswered : nextReceipt();
    boolean answered = false;
    try {
      scriptKeys = new ArrayList<>(scriptKeys);
      if (script == Script.DEQUEUE) {
        scriptKeys.add(lock);
      }
      scriptKeys.add(receipt.key);
      ownArgs.accept(args.add(receipt.serial));
      Object answer = runStamped(script, scriptKeys, args, keepTrying);
      answered = true;
      return MessagePack.unpack((byte[]) Objects.requireNonNull(answer));
    } finally {
      if (resend != null) {
        resend.unanswered = answered ? null : receipt;
      }
      if (answered || resend == null) {
        freeReceipts.push(receipt);
      }
    }
  }

  private Receipt nextReceipt() {
    Receipt receipt = freeReceipts.poll();
    if (receipt == null) {
      receipt = new Receipt(keys.receipt(UUID.randomUUID().toString()));
    }
    receipt.serial++;
    return receipt;
  }

  private @Nullable Object runStamped(
      Script script, List<byte[]> scriptKeys, Args args, BooleanSupplier keepTrying) {
    for (int tries = 1; ; tries++) {
      boolean seenBefore = stampSeen;
      try {
        Object answer =
            script == Script.ADD_FOR_REPLICAS && replicaAcks != null
                ? replicaAcks.run(script, scriptKeys, args, keepTrying)
                : runner.run(script, scriptKeys, args, keepTrying);
        if (!seenBefore) {
          stampSeen = true;
        }
        return answer;
      } catch (DelayQueueException e) {
        if (!RedisErrors.isUnopened(e) || tries == 3) {
          throw e;
        }
      }
      // Only a new shard needs the root, so a root whose node is down stalls no shard in use.
      if (root != null) {
        open(root, "root", keepTrying);
      }
      if (open(keys, "", keepTrying) && seenBefore) {
        events.keyLost(new String(keys.first(2).get(1), UTF_8));
      }
    }
  }

  /** Returns whether the stamp had to be written. */
  private boolean open(Keys which, String role, BooleanSupplier keepTrying) {
    Args args = new Args().add(stamp).add(role);
    Object answer = runner.run(Script.OPEN, which.first(Script.OPEN.keyCount), args, keepTrying);
    return new Reply(answer).number(0) == 1;
  }
}
