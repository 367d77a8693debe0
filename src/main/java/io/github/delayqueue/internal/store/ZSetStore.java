package io.github.delayqueue.internal.store;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.Settings;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One shard: a sorted set whose scores are due times, and its companion keys. Each method is one
 * script, whose Lua file says what its arguments and its reply mean.
 */
public final class ZSetStore {

  /** What a flush does with an id that waits for a retry. */
  public enum Backoffs {
    CUT_SHORT,
    KEEP
  }

  /** What to do with a dead letter. */
  public enum LetterAction {
    REDRIVE,
    PURGE
  }

  /**
   * How much of {@link #takeDead} is done.
   *
   * @param last the name of the letter after which the next step begins, or empty
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
  public record Taken(int letters, int idsDone, byte[] last) {}

  /** Part of a page of dead letters, and how many the shard has in all. */
  public record Letters(long total, List<Letter> page) {}

  /** What one step of reclaiming did, and whether another is needed. */
  public record Reclaimed(int count, List<String> died, boolean hasMore) {
    public void tell(Events events) {
      events.reclaimed(count);
      died.forEach(events::dead);
    }
  }

  /** How many ids were removed, and how many of the ids somebody still holds. */
  public record Removed(long count, long held) {}

  /**
   * A pending id and its place in the order.
   *
   * @param entry null if the payload did not fit into the page
   */
  public record Listed(Position position, long payloadBytes, @Nullable Entry entry) {}

  private final ShardScripts scripts;
  private final Settings settings;
  private final Events events;
  private final String rate;
  private final LetterLimits letterLimits;

  public ZSetStore(ShardScripts scripts, Settings settings, Events events) {
    this.scripts = scripts;
    this.settings = settings;
    this.events = events;
    letterLimits = new LetterLimits(scripts, settings);
    rate = BigDecimal.valueOf((double) settings.rateLimit / settings.shards).toPlainString();
  }

  /**
   * Returns one {@link AddResult} per add. The caller tells the listeners, since this may run on
   * the sending thread.
   */
  public byte[] add(List<Addition> adds, ResultDetail wanted, Turn turn) {
    ByteBuffer results = ByteBuffer.allocate(adds.size());
    do {
      results.put(addFirst(adds.subList(results.position(), adds.size()), wanted, turn));
    } while (results.hasRemaining());
    return results.array();
  }

  /** The script may stop short of the end, to keep within its byte budget. */
  private byte[] addFirst(List<Addition> adds, ResultDetail wanted, Turn turn) {
    Script script = AddEncoding.scriptFor(adds, settings);
    Consumer<Args> encoding =
        script == Script.ADD_PLAIN
            ? args -> AddEncoding.plain(adds, wanted, scripts.hasSeenStamp(), args)
            : args -> AddEncoding.general(adds, settings, args);
    Table reply = scripts.runInTurn(script, encoding, turn);
    boolean isLoneRepeat = script == Script.ADD_PLAIN && adds.size() == 1 && !reply.has("results");
    return isLoneRepeat ? new byte[] {AddResult.MERGED} : reply.bytes("results");
  }

  /**
   * Only a poll uses {@code owed}: a claim whose reply is lost comes back by itself. Like the
   * methods below that end attempts, it tells no listener, so that none can hold up a lease.
   */
  public DequeueResult dequeue(DequeueRequest request, Patience patience, OwedReply owed) {
    Script script = settings.kind() == QueueKind.GROUPED ? Script.DEQUEUE_GROUPED : Script.DEQUEUE;
    Table reply = dequeue(script, request, patience, owed);
    if (reply.text("status").equals("waiting")) {
      reply = dequeue(Script.DEQUEUE_WAITING, request, patience, owed);
    }
    DequeueResult result =
        DequeueResult.of(reply, request.offsetMillis(), settings.lockRetryMillis, this::decode);
    if (request.mode() != DequeueRequest.Mode.PEEK) {
      letterLimits.enforceIfDue();
    }

    return result;
  }

  private Table dequeue(Script script, DequeueRequest request, Patience patience, OwedReply owed) {
    Consumer<Args> encoding = args -> request.encode(settings, rate, args);
    return switch (request.mode()) {
      case POLL -> scripts.runOrRecover(script, encoding, patience, owed);
      case CLAIM -> scripts.run(script, encoding, patience);
      case PEEK -> scripts.read(script, encoding, patience);
    };
  }

  /** One step of taking back expired leases. */
  public Reclaimed reclaim(long offsetMillis, Patience patience) {
    Table reply =
        scripts.run(
            Script.RECLAIM, args -> args.add(offsetMillis).add(settings.onRepeat.name()), patience);
    Table died = reply.table("died");
    if (died.size() > 0) {
      letterLimits.enforce();
    }
    List<String> ids = IntStream.range(0, died.size()).mapToObj(died::text).toList();
    return new Reclaimed((int) reply.number("reclaimed"), ids, reply.has("more"));
  }

  /** Acks a whole batch, of which no part has been settled or extended on its own. */
  public boolean ack(List<Entry> batch, Patience patience) {
    StringBuilder versions = new StringBuilder();
    if (settings.rememberMillis > 0) {
      batch.forEach(entry -> versions.append(Args.versionText(entry.version())).append(','));
    }
    Consumer<Args> encoding =
        args ->
            args.add(batch.get(0).token())
                .add(settings.rememberMillis)
                .add(versions.toString())
                .add(batch.size())
                .addPacked(new Args().addIds(batch));
    return scripts.run(Script.ACK, encoding, patience).has("held");
  }

  /** Returns one character for each entry of each request. */
  public String settle(List<SettleRequest> requests, Patience patience) {
    Consumer<Args> encoding =
        args ->
            SettleRequest.encode(
                requests, args.add(settings.onRepeat.name()).add(settings.rememberMillis));
    String results = scripts.run(Script.SETTLE, encoding, patience).text("results");
    if (results.indexOf(Outcome.DIED) >= 0) {
      letterLimits.enforce();
    }
    return results;
  }

  /** Extends whole leases, and returns the tokens of those that were still held. */
  public Set<Long> renew(List<Long> tokens, long millis, Patience patience) {
    Table held =
        scripts
            .run(Script.RENEW, args -> tokens.forEach(args.add(millis)::add), patience)
            .table("held");
    return IntStream.range(0, tokens.size())
        .filter(held::has)
        .mapToObj(tokens::get)
        .collect(Collectors.toSet());
  }

  /** Extends some entries of a lease on their own. */
  public boolean extend(List<Entry> entries, long millis, Patience patience) {
    Consumer<Args> encoding = args -> args.add(entries.get(0).token()).add(millis).addIds(entries);
    return scripts.run(Script.EXTEND, encoding, patience).has("held");
  }

  public Removed remove(List<byte[]> ids) {
    long count = 0;
    long held = 0;
    for (int done = 0; done < ids.size(); ) {
      List<byte[]> rest = ids.subList(done, ids.size());
      Table reply = run(Script.REMOVE, args -> args.addAll(rest));
      count += reply.number("removed");
      held += reply.number("held");
      done += (int) reply.number("done");
    }
    return new Removed(count, held);
  }

  public boolean reschedule(byte[] id, DueTime time) {
    return run(Script.RESCHEDULE, args -> args.add(id).add(time)).has("moved");
  }

  public boolean runNow(byte[] id, long offsetMillis) {
    return run(Script.RUN_NOW, args -> args.add(id).add(offsetMillis).add(settings.lingerMillis))
        .has("runs");
  }

  public boolean forgetVersion(byte[] id) {
    return run(Script.FORGET_VERSION, args -> args.add(id)).has("had");
  }

  public long clear() {
    Table reply = run(Script.CLEAR, args -> {});
    if (reply.has("waiting")) {
      endWaiting("cleared", 0);
    }
    return reply.number("cleared");
  }

  /** Ends the backoff of the attempts that wait apart from their follow-ups. */
  public void makeWaitingDue(long offsetMillis) {
    endWaiting("due", offsetMillis);
  }

  private void endWaiting(String how, long offsetMillis) {
    for (long skipped = 0; skipped >= 0; ) {
      long before = skipped;
      Table reply = run(Script.END_WAITING, args -> args.add(how).add(offsetMillis).add(before));
      skipped = reply.has("more") ? reply.number("skipped") : -1;
    }
  }

  /** Returns the {@code skipped} for the next step, or nothing at the end. */
  public OptionalLong makeDue(long offsetMillis, Backoffs backoffs, long skipped) {
    String which = backoffs == Backoffs.CUT_SHORT ? "all" : "";
    Table reply = run(Script.MAKE_DUE, args -> args.add(offsetMillis).add(which).add(skipped));
    return reply.has("more") ? OptionalLong.of(reply.number("skipped")) : OptionalLong.empty();
  }

  public void delete() {
    scripts.delete();
  }

  /** Comes last, so that a delete which failed halfway still knows the count of shards. */
  public void deleteRoot() {
    scripts.deleteRoot();
  }

  public void pause() {
    run(Script.PAUSE, args -> args.add("pause"));
  }

  public void resume() {
    run(Script.PAUSE, args -> args.add("resume"));
  }

  /** A pending id's due time, as text that keeps any fraction. */
  public Optional<String> dueOf(byte[] id) {
    Table reply = read(Script.FIND, args -> args.add(id).add("due"));
    return reply.has("due") ? Optional.of(reply.text("due")) : Optional.empty();
  }

  public Optional<Entry> find(byte[] id) {
    Table reply = read(Script.FIND, args -> args.add(id).add("entry"));
    return reply.has("due") ? Optional.of(decode(Entry.lookedUp(id, reply))) : Optional.empty();
  }

  /** The newest entry of each of the ids that is pending or in flight. */
  public List<Entry> latest(List<byte[]> ids) {
    List<Entry> found = new ArrayList<>();
    for (int done = 0; done < ids.size(); ) {
      List<byte[]> next =
          ids.subList(done, Math.min(ids.size(), done + Checks.MAX_IDS_PER_COMMAND));
      Table entries = read(Script.LATEST, args -> args.addAll(next)).table("entries");
      for (int i = 0; i < entries.size(); i++) {
        if (entries.has(i)) {
          found.add(decode(Entry.lookedUp(next.get(i), entries.table(i))));
        }
      }
      done += entries.size();
    }
    return found;
  }

  /** The pending ids that follow a position, within the limits. At the end the list is empty. */
  public List<Listed> list(@Nullable Position after, int maxCount, long maxBytes) {
    return read(Script.LIST, args -> Position.encode(after, args).add(maxCount).add(maxBytes))
        .table("entries")
        .map(
            row ->
                new Listed(
                    new Position(row.exactScore("due"), row.bytes("id")),
                    row.number("size"),
                    row.has("withheld") ? null : decode(Entry.lookedUp(row.bytes("id"), row))));
  }

  /** The place of an id of this shard, or -1 if it is not pending. */
  public long indexOf(byte[] id) {
    return countBefore(id, "");
  }

  /** Counts the ids that come before one of any shard, whose due time is from {@link #dueOf}. */
  public long countBefore(byte[] id, String due) {
    return read(Script.RANK, args -> args.add(id).add(due)).number("count");
  }

  public Counts stats(long offsetMillis) {
    return Counts.of(read(Script.STATS, args -> args.add(offsetMillis)));
  }

  public Letters listDead(long skip, int limit) {
    Table reply = read(Script.LIST_DEAD, args -> args.add(skip).add(limit));
    return new Letters(reply.number("total"), reply.table("letters").map(Letter::of));
  }

  /** With no ids, takes any letters, and counts one id as done when none is left. */
  public Taken takeDead(LetterAction action, long offsetMillis, byte[] last, List<byte[]> ids) {
    String name = action.name().toLowerCase(Locale.ROOT);
    Table reply =
        run(
            Script.TAKE_DEAD,
            args ->
                args.add(name)
                    .add(offsetMillis)
                    .add(settings.rememberMillis > 0)
                    .add(last)
                    .addAll(ids));
    return new Taken(
        (int) reply.number("taken"), (int) reply.number("idsDone"), reply.bytes("last"));
  }

  private Entry decode(Entry stored) {
    return stored.decodedFor(settings.kind());
  }

  private Table read(Script script, Consumer<Args> args) {
    return events.reportingErrors(() -> scripts.read(script, args, Patience.UNLIMITED));
  }

  private Table run(Script script, Consumer<Args> args) {
    return events.reportingErrors(() -> scripts.run(script, args, Patience.UNLIMITED));
  }
}
