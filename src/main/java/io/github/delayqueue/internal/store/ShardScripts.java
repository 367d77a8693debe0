package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.jedis.ScriptCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scripts of one shard: gives them their keys and a receipt, stamps a new shard, and
 * passes on what the envelope of each reply says.
 */
public final class ShardScripts {
  /** A receipt that holds more is emptied at once, or it could keep a drained server full. */
  private static final int LARGE_REPLY_BYTES = 64 << 10;

  private final ScriptRunner runner;
  private final Settings settings;
  private final Consumer<String> onLostKey;
  private final LongConsumer onHint;
  private final Keys keys;
  private final Receipts receipts;

  /** By sequence. Writers reuse their sequences, so there are few. */
  private final Map<String, byte[]> turnKeys = new ConcurrentHashMap<>();

  private final Stamp stamp;
  private final byte[] channel;
  private final byte[] lock;

  /** Whether a script has seen the stamp, after which its absence means a lost key. */
  private volatile boolean stampSeen;

  /**
   * @param onHint takes the microseconds until a new head is due, without any channel
   * @param nanoTime measures the age of a call
   */
  ShardScripts(
      ScriptRunner runner,
      Settings settings,
      Consumer<String> onLostKey,
      String queueName,
      Keys keys,
      LongConsumer onHint,
      LongSupplier nanoTime) {
    this.runner = runner;
    this.settings = settings;
    this.onLostKey = onLostKey;
    this.onHint = onHint;
    this.keys = keys;
    receipts = new Receipts(keys, nanoTime);
    stamp = new Stamp(runner, queueName, settings, keys);
    channel = (settings.hints ? keys.channel() : "").getBytes(UTF_8);
    lock = Objects.requireNonNullElse(settings.lockKey, keys.lock()).getBytes(UTF_8);
  }

  boolean hasSeenStamp() {
    return stampSeen;
  }

  /** Runs a script that may write. It stamps a shard that is new. */
  public Table run(ScriptText.Owner script, Consumer<Args> ownArgs, Patience patience) {
    return withReceipt(script, receipt -> write(script, ownArgs, receipt, null, patience));
  }

  /**
   * Runs an add script when its turn has come, and again if it came early or outlasts an outage.
   * Every try has the same receipt, so the write applies once, and a copy that was held up in the
   * network cannot apply after later writes.
   */
  Table runInTurn(ScriptText.Owner script, Consumer<Args> ownArgs, Turn turn) {
    return withReceipt(
        script,
        receipt -> {
          while (true) {
            long after = turn.await() ? turn.number() - 1 : 0;
            long number = turn.mayBeFollowed() ? turn.number() : 0;
            boolean isAlone = after == 0 && number == 0;
            byte[] place = isAlone ? ScriptRunner.NONE : (after + "," + number).getBytes(UTF_8);
            byte[] key = isAlone ? null : turnKeys.computeIfAbsent(turn.sequence(), keys::turn);
            try {
              Table fields =
                  write(
                      script,
                      args -> ownArgs.accept(args.add(place)),
                      receipt,
                      key,
                      Patience.UNLIMITED);
              if (!fields.has("early")) {
                return fields;
              }
              turn.cameEarly();
            } catch (DelayQueueException e) {
              if (!ScriptRunner.isOutage(e) || !turn.outlasts(e)) {
                throw e;
              }
            }
          }
        });
  }

  /** If the call fails, the next one with the same {@code owed} gets this call's reply. */
  Table runOrRecover(
      ScriptText.Owner script, Consumer<Args> ownArgs, Patience patience, OwedReply owed) {
    Receipts.Receipt receipt = Objects.requireNonNullElseGet(owed.receipt, receipts::take);
    owed.receipt = receipt;
    Table fields = write(script, ownArgs, receipt, null, patience);
    owed.receipt = null;
    receipts.giveBack(receipt);
    return fields;
  }

  /** Runs a script that must not create the queue. It still refuses one with another stamp. */
  public Table read(ScriptText.Owner script, Consumer<Args> ownArgs, Patience patience) {
    return withReceipt(
        script,
        receipt -> {
          for (int tries = 0; ; tries++) {
            boolean expectsStamp = tries % 2 == 0;
            try {
              return send(
                      script,
                      ownArgs,
                      expectsStamp ? stamp.text : ScriptRunner.NONE,
                      receipt,
                      null,
                      patience)
                  .fields();
            } catch (DelayQueueException e) {
              if (!Stamp.isMissing(e) || tries == 4) {
                throw e;
              }
            }
            stamp.check(patience);
          }
        });
  }

  /** Deletes every key of the shard, and the receipts of this process. */
  void delete() {
    stamp.check(Patience.UNLIMITED);
    stampSeen = false;
    List<byte[]> names = new ArrayList<>(keys.all());
    names.addAll(receipts.takeAllKeys());
    names.addAll(turnKeys.values());
    new Chunks(Checks.MAX_IDS_PER_COMMAND, 0)
        .split(names, name -> 0)
        .forEach(chunk -> unlink(keys, chunk));
  }

  /** Deletes the stamp and the reports under the name of a queue that has several shards. */
  void deleteRoot() {
    Keys root = stamp.root;
    if (root != null) {
      unlink(root, Stream.of(Key.META, Key.WORKERS, Key.HISTORY).map(root::bytes).toList());
    }
  }

  private void unlink(Keys owner, List<byte[]> names) {
    Receipts.Receipt receipt = new Receipts(owner, System::nanoTime).take();
    List<byte[]> scriptKeys = new ArrayList<>(List.of(receipt.key));
    scriptKeys.addAll(names);
    Args args = runner.args(stamp.text, channel, receipt.serial());
    runner.run(
        Script.DELETE.text().linked().call(scriptKeys, args, receipt::repeat), Patience.UNLIMITED);
  }

  private Table withReceipt(
      ScriptText.Owner script, Function<Receipts.@Nullable Receipt, Table> call) {
    if (!script.text().linked(settings.kind()).keys().contains(Key.RECEIPT)) {
      return call.apply(null);
    }
    Receipts.Receipt receipt = receipts.take();
    try {
      return call.apply(receipt);
    } finally {
      receipts.giveBack(receipt);
    }
  }

  private Table write(
      ScriptText.Owner script,
      Consumer<Args> ownArgs,
      Receipts.@Nullable Receipt receipt,
      byte @Nullable [] turnKey,
      Patience patience) {
    for (int stampings = 0; ; stampings++) {
      boolean seenBefore = stampSeen;
      try {
        Reply reply = send(script, ownArgs, stamp.text, receipt, turnKey, patience);
        if (!seenBefore) {
          stampSeen = true;
        }
        if (receipt != null && reply.size() > LARGE_REPLY_BYTES) {
          free(receipt);
        }
        return reply.fields();
      } catch (DelayQueueException e) {
        if (!Stamp.isMissing(e) || stampings == 2) {
          throw e;
        }
      }
      if (stamp.write(patience) && seenBefore) {
        onLostKey.accept(keys.name(Key.META));
      }
    }
  }

  private byte[] repeat(ScriptText.Owner script, Receipts.Receipt receipt) {
    checkAge(script, receipt);
    return receipt.repeat();
  }

  /** Without its receipt, an increment that is sent again would count twice. */
  private void checkAge(ScriptText.Owner script, Receipts.Receipt receipt) {
    if (settings.counters && script == Script.ADD && receipts.isNearItsExpiry(receipt)) {
      throw Failures.lasting(
          runner.subject,
          "the add has had no answer for 90 seconds. It may have been counted, and is not sent again");
    }
  }

  private void free(Receipts.Receipt receipt) {
    receipt.advance();
    try {
      send(Script.FREE_RECEIPT, args -> {}, stamp.text, receipt, null, Patience.ONE_TRY);
    } catch (DelayQueueException e) {
      Log.LOGGER.debug("A large receipt is left to expire", e);
    }
  }

  private Reply send(
      ScriptText.Owner script,
      Consumer<Args> ownArgs,
      byte[] expectedStamp,
      Receipts.@Nullable Receipt receipt,
      byte @Nullable [] turnKey,
      Patience patience) {
    ScriptText.Linked text = script.text().linked(settings.kind());
    List<byte[]> scriptKeys =
        text.keyNames(
            key ->
                switch (key) {
                  case TURN -> turnKey;
                  case LOCK -> lock;
                  case RECEIPT -> Objects.requireNonNull(receipt).key;
                  default -> keys.bytes(key);
                });
    Args args =
        runner.args(expectedStamp, channel, receipt == null ? ScriptRunner.NONE : receipt.serial());
    ownArgs.accept(args);
    if (receipt != null) {
      checkAge(script, receipt);
    }
    ScriptCall call =
        receipt == null
            ? text.call(scriptKeys, args)
            : text.call(scriptKeys, args, () -> repeat(script, receipt));
    Reply reply;
    if (script == Script.ADD && settings.replicas > 0) {
      reply = runner.runAndWait(call, settings.replicas, settings.replicaTimeoutMillis, patience);
    } else if (script == Script.RENEW) {
      reply = runner.runApart(call, patience);
    } else {
      reply = runner.run(call, patience);
    }
    if (reply.lostKey() != null) {
      onLostKey.accept(reply.lostKey());
    }
    if (reply.hintMicros() != null) {
      onHint.accept(reply.hintMicros());
    }
    return reply;
  }
}
