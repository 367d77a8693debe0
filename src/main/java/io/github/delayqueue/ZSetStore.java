package io.github.delayqueue;

import static io.github.delayqueue.ScriptRunner.BRIEFLY;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One shard: a sorted set whose scores are due times, and its companion keys. Each method is one
 * script, whose Lua file says what its arguments and its answer mean.
 */
final class ZSetStore {
  /** How much of {@link #takeDead} is done. */
  record Taken(int letters, int idsDone) {}

  /** Part of a page of dead letters, and how many the shard has in all. */
  record Letters(long total, List<DeadLetter> page) {}

  private final ShardScripts scripts;
  private final Settings settings;
  private final Events events;

  /** Takes the microseconds until a new head is due. This process needs no channel to hear that. */
  private final LongConsumer onHint;

  private final String rate;

  ZSetStore(ShardScripts scripts, Settings settings, Events events, LongConsumer onHint) {
    this.scripts = scripts;
    this.settings = settings;
    this.events = events;
    this.onHint = onHint;
    rate = BigDecimal.valueOf((double) settings.rateLimit / settings.shards).toPlainString();
  }

  /**
   * Returns a character an item, '1' if it became pending. Unless {@code eachResult} is set, only
   * their count is right. The caller tells the listeners, since this may run on the sending thread.
   */
  byte[] add(List<Item> items, boolean eachResult, BooleanSupplier keepTrying) {
    Script script = AddEncoding.scriptFor(items, settings);
    Reply reply =
        scripts.run(
            script,
            script == Script.ADD_PLAIN
                ? args -> AddEncoding.plain(items, eachResult, args)
                : args -> AddEncoding.general(items, settings.onRepeat, args),
            keepTrying,
            null);
    hint(reply, 1);
    return reply.bytes(0);
  }

  /** With {@code late}, looks for a batch although expired leases remain. */
  Look dequeue(
      Look.Request request,
      boolean late,
      BooleanSupplier keepTrying,
      ShardScripts.@Nullable Resend resend) {
    Reply reply =
        run(
            Script.DEQUEUE,
            args ->
                args.add(request.mode().name().toLowerCase(Locale.ROOT))
                    .add(settings.batchSize)
                    .add(request.offsetMillis())
                    .add(request.lingerMillis())
                    .add(rate)
                    .add(settings.leaseMillis)
                    .add(settings.retry.maxAttempts)
                    .add(late ? "late" : ""),
            keepTrying,
            resend);
    lost(reply, 1);
    return switch (reply.text(0)) {
      case "wait" -> Look.nothingFor(reply.number(2));
      case "locked" -> Look.nothingFor(settings.lockRetryMillis * 1000);
      case "again" -> new Look(Look.Status.AGAIN, Batch.EMPTY, 0);
      case "reclaim" -> new Look(Look.Status.RECLAIM, Batch.EMPTY, 0);
      default -> new Look(Look.Status.DONE, decodeBatch(reply, request), 0);
    };
  }

  private Batch decodeBatch(Reply reply, Look.Request request) {
    long token = reply.number(2);
    Reply rows = reply.list(4);
    Reply payloads = reply.list(5);
    Reply attempts = reply.list(6);
    List<Message> messages = new ArrayList<>(rows.size() / 2);
    for (int i = 0; i < rows.size() / 2; i++) {
      int attempt = attempts.has(i) ? (int) attempts.number(i) : 1;
      messages.add(
          new Message(
              rows.bytes(2 * i), payloads.bytesOrNull(i), rows.score(2 * i + 1), attempt, token));
    }
    Batch batch = new Batch(messages);
    if (request.mode() != Look.Mode.PEEK) {
      events.handedOut(batch, reply.number(3) - request.offsetMillis());
    }
    return batch;
  }

  /** One step of taking back expired leases. Returns whether another is needed. */
  boolean reclaim(BooleanSupplier keepTrying) {
    Reply reply = run(Script.RECLAIM, args -> {}, keepTrying);
    lost(reply, 4);
    hint(reply, 3);
    events.reclaimed((int) reply.number(1));
    Reply died = reply.list(2);
    for (int i = 0; i < died.size(); i++) {
      events.dead(died.text(i));
    }
    return reply.number(0) == 1;
  }

  /** Acks a whole batch, of which no part has been settled or extended on its own. */
  boolean ack(long token, List<Message> batch, BooleanSupplier keepTrying) {
    Reply reply = run(Script.ACK, args -> addIds(args.add(token), batch), keepTrying);
    lost(reply, 2);
    hint(reply, 1);
    boolean held = reply.number(0) == 1;
    events.count(QueueListener::acked, held ? batch.size() : 0);
    return held;
  }

  /** Returns how many of the messages were still held, and so met their outcome. */
  int settle(
      List<Message> messages,
      List<Outcome> outcomes,
      boolean wholeBatch,
      long offsetMillis,
      BooleanSupplier keepTrying) {
    StringBuilder codes = new StringBuilder();
    Args retries = new Args();
    for (Outcome outcome : outcomes) {
      codes.append(outcome.code());
      if (outcome.code() == 'r') {
        retries.add(outcome.delayMillis()).add(outcome.error());
      }
    }
    Reply reply =
        run(
            Script.SETTLE,
            args -> {
              args.add(messages.get(0).token()).add(offsetMillis).add(wholeBatch ? "whole" : "");
              addIds(args.add(codes.toString()), messages).addAll(retries.list);
            },
            keepTrying);
    hint(reply, 1);
    String results = reply.text(0);
    events.count(QueueListener::acked, count(results, 'a'));
    events.count(QueueListener::retried, count(results, 'r'));
    for (int i = results.indexOf('d'); i >= 0; i = results.indexOf('d', i + 1)) {
      events.dead(messages.get(i).id());
    }
    return results.length() - count(results, '-');
  }

  /** Extends the messages on their own, or with none the whole lease. */
  boolean extend(long token, long millis, List<Message> messages, BooleanSupplier keepTrying) {
    return run(Script.EXTEND, args -> addIds(args.add(token).add(millis), messages), keepTrying)
            .number(0)
        == 1;
  }

  long remove(List<byte[]> ids) {
    return run(Script.REMOVE, args -> args.addAll(ids)).number(0);
  }

  boolean reschedule(byte[] id, When when) {
    Reply reply = run(Script.RESCHEDULE, args -> args.add(id).add(when.asArgument()));
    hint(reply, 1);
    return reply.number(0) == 1;
  }

  long clear() {
    return run(Script.CLEAR, args -> {}).number(0);
  }

  /** Returns the {@code skipped} for the next step, or -1 at the end. */
  long makeDue(long offsetMillis, boolean inBackoffToo, long skipped) {
    return run(
            Script.MAKE_DUE,
            args -> args.add(offsetMillis).add(inBackoffToo ? "all" : "").add(skipped))
        .number(0);
  }

  void setPaused(boolean paused) {
    hint(run(Script.PAUSE, args -> args.add(paused ? "pause" : "resume")), 0);
  }

  /** A pending id's due time, as text that keeps any fraction; null if it is not pending. */
  @Nullable String dueOf(byte[] id) {
    Reply reply = run(Script.FIND, args -> args.add(id).add(""));
    return reply.has(0) ? reply.text(0) : null;
  }

  Optional<Message> find(byte[] id) {
    Reply reply = run(Script.FIND, args -> args.add(id).add("whole"));
    return reply.has(0)
        ? Optional.of(
            new Message(id, reply.bytesOrNull(1), reply.score(0), (int) reply.number(2), 0))
        : Optional.empty();
  }

  /** With an empty {@code due}, looks it up, and returns -1 if the id is not pending. */
  long countBefore(byte[] id, String due) {
    return run(Script.RANK, args -> args.add(id).add(due)).number(0);
  }

  QueueStats stats(long offsetMillis) {
    Reply reply = run(Script.STATS, args -> args.add(offsetMillis));
    return new QueueStats(
        reply.number(0),
        reply.number(1),
        reply.number(2),
        reply.number(3),
        reply.number(4),
        reply.number(5) == 1);
  }

  Letters listDead(long skip, int limit) {
    Reply reply = run(Script.LIST_DEAD, args -> args.add(skip).add(limit));
    lost(reply, 1);
    List<DeadLetter> page = new ArrayList<>();
    for (int i = 2; i < reply.size(); i++) {
      Reply letter = reply.list(i);
      Message last =
          new Message(
              letter.bytes(0), letter.bytesOrNull(1), letter.number(3), (int) letter.number(2), 0);
      page.add(new DeadLetter(last, letter.text(4)));
    }
    return new Letters(reply.number(0), page);
  }

  /** With no ids, takes any letters, and counts one id as done when none is left. */
  Taken takeDead(boolean redrive, long offsetMillis, List<byte[]> ids) {
    Reply reply =
        run(
            Script.TAKE_DEAD,
            args -> args.add(redrive ? "redrive" : "purge").add(offsetMillis).addAll(ids));
    hint(reply, 2);
    return new Taken((int) reply.number(0), (int) reply.number(1));
  }

  private Reply run(Script script, Consumer<Args> args) {
    return run(script, args, BRIEFLY);
  }

  private Reply run(Script script, Consumer<Args> args, BooleanSupplier keepTrying) {
    return run(script, args, keepTrying, null);
  }

  private Reply run(
      Script script,
      Consumer<Args> args,
      BooleanSupplier keepTrying,
      ShardScripts.@Nullable Resend resend) {
    try {
      return scripts.run(script, args, keepTrying, resend);
    } catch (DelayQueueException e) {
      events.error(e);
      throw e;
    }
  }

  private void hint(Reply reply, int index) {
    if (reply.has(index)) {
      onHint.accept(reply.number(index));
    }
  }

  private void lost(Reply reply, int index) {
    if (reply.has(index)) {
      events.keyLost(reply.text(index));
    }
  }

  private static Args addIds(Args args, List<Message> messages) {
    messages.forEach(message -> args.add(message.rawId));
    return args;
  }

  private static int count(String results, char code) {
    return (int) results.chars().filter(result -> result == code).count();
  }
}
