package io.github.delayqueue.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.RepeatRule;
import io.github.delayqueue.internal.queue.HeldLock;
import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.LockProtocol;
import io.github.delayqueue.internal.store.Position;
import io.github.delayqueue.internal.store.Script;
import io.github.delayqueue.internal.store.ShardScripts;
import io.github.delayqueue.internal.store.Table;
import io.github.delayqueue.internal.store.ZSetStore.LetterAction;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tool's scripts on one shard. A read passes on one page at a time. A write takes any number of
 * values.
 */
final class Shard {
  /** At fifteen arguments per id, a request stays under the library's limit of 3,999. */
  private static final Chunks PER_SCRIPT = new Chunks(250, 1 << 20);

  /** A redrive in a grouped queue does much for each letter, and must not hold Redis up. */
  private static final Chunks LETTERS_PER_SCRIPT = new Chunks(100, 1 << 20);

  /** An id and its value in the key of remembered versions. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
  record Remembered(byte[] id, byte[] value) {}

  /** The ids of a group in one page of the pending ids. */
  record Matches(long count, List<StoredId> ids) {}

  private final ShardScripts scripts;
  private final LockProtocol lock;
  private final long offsetMillis;

  Shard(ShardScripts scripts, LockProtocol lock, long offsetMillis) {
    this.scripts = scripts;
    this.lock = lock;
    this.offsetMillis = offsetMillis;
  }

  Table overview(List<Duration> horizons) {
    return read(
        ToolScript.OVERVIEW,
        args -> {
          args.add(offsetMillis);
          horizons.forEach(horizon -> args.add(horizon.toMillis()));
        });
  }

  IdState show(byte[] id) {
    return IdState.of(read(ToolScript.SHOW, args -> args.add(id)), lettersAfter(null, id, true));
  }

  List<Ids.Preview> previewsAfter(@Nullable Position position, int limit) {
    Consumer<Args> encoding =
        args -> Position.encode(position, args).add(limit).add(Ids.PREVIEW_BYTES);
    return read(ToolScript.PREVIEW_PENDING, encoding).table("rows").map(Ids.Preview::of);
  }

  /** The tool knows no linger. */
  boolean runNow(byte[] id) {
    Consumer<Args> encoding = args -> args.add(id).add(offsetMillis).add(0);
    return scripts.run(Script.RUN_NOW, encoding, Patience.UNLIMITED).has("runs");
  }

  boolean remove(byte[] id) {
    Table reply = scripts.run(Script.REMOVE, args -> args.add(id), Patience.UNLIMITED);
    return reply.number("removed") > 0;
  }

  /** The pending ids come first, so that one which is claimed meanwhile is found in flight. */
  void readIds(Consumer<List<StoredId>> onPage) {
    Table page = pendingAfter(null);
    while (page.size() > 0) {
      onPage.accept(page.map(StoredId::of));
      Table last = page.table(page.size() - 1);
      page = pendingAfter(new Position(last.table("pending").exactScore("due"), last.bytes("id")));
    }
    scan(ToolScript.READ_FLIGHT, reply -> onPage.accept(reply.table("records").map(StoredId::of)));
  }

  /** Reads the letters of one id, or with no id all letters. Each id's newest comes first. */
  void readLetters(byte @Nullable [] id, boolean withPayloads, Consumer<List<Letter>> onPage) {
    List<Letter> page = lettersAfter(null, id, withPayloads);
    while (!page.isEmpty()) {
      onPage.accept(page);
      page = lettersAfter(page.get(page.size() - 1), id, withPayloads);
    }
  }

  /** Passes on every group that has an id in the index or in somebody's hands. */
  void readGroups(Consumer<List<Groups.Counts>> onPage) {
    List<Groups.Counts> page = groupsAfter(null);
    while (!page.isEmpty()) {
      onPage.accept(page);
      page = groupsAfter(page.get(page.size() - 1).name());
    }
  }

  /** Goes through the pending ids, for as long as {@code onPage} returns true. */
  void findInGroup(byte[] group, boolean withIds, Predicate<Matches> onPage) {
    Table page = matchesAfter(null, group, withIds);
    while (page.has("id")
        && onPage.test(
            new Matches(page.number("found"), page.table("records").map(StoredId::of)))) {
      page = matchesAfter(new Position(page.exactScore("due"), page.bytes("id")), group, withIds);
    }
  }

  void readVersions(Consumer<List<Remembered>> onPage) {
    scan(
        ToolScript.READ_VERSIONS,
        reply -> {
          Table fields = reply.table("versions");
          onPage.accept(
              IntStream.range(0, fields.size() / 2)
                  .mapToObj(i -> new Remembered(fields.bytes(2 * i), fields.bytes(2 * i + 1)))
                  .toList());
        });
  }

  /** Stamps the shard if it is new, as any write does. */
  void create() {
    scripts.run(ToolScript.PUT_LETTERS, args -> {}, Patience.UNLIMITED);
  }

  Tally putIds(List<StoredId> ids) {
    return tallyOf(
        write(ToolScript.PUT_IDS, args -> {}, ids, PutEncoding::size, PutEncoding::encode));
  }

  Tally putCounters(List<StoredId> ids) {
    String results =
        write(ToolScript.PUT_COUNTERS, args -> {}, ids, PutEncoding::size, PutEncoding::encode);
    int refused = results.indexOf('x');
    if (refused >= 0) {
      throw new Failure(
          Failure.Kind.FAILED,
          "Another process has used the id "
              + Log.quote(new String(ids.get(refused).id(), UTF_8))
              + " during the import, and left no room for its increments.");
    }
    return tallyOf(results);
  }

  /** Returns false if the mark was not the {@code expected} one. */
  boolean markImport(String expected, String mark) {
    return scripts
        .run(ToolScript.MARK_IMPORT, args -> args.add(expected).add(mark), Patience.UNLIMITED)
        .has("changed");
  }

  Tally putLetters(List<Letter> letters) {
    return tallyOf(
        write(ToolScript.PUT_LETTERS, args -> {}, letters, PutEncoding::size, PutEncoding::encode));
  }

  Tally putVersions(List<Remembered> versions) {
    return tallyOf(
        write(
            ToolScript.PUT_VERSIONS,
            args -> {},
            versions,
            one -> 0,
            (one, args) -> args.add(one.id()).add(one.value())));
  }

  void dropIds(List<StoredId> ids) {
    write(
        ToolScript.DROP_IDS,
        args -> {},
        ids,
        id -> 0,
        (id, args) -> args.add(id.id()).add(id.fingerprint()));
  }

  void dropVersions() {
    scripts.run(ToolScript.DROP_VERSIONS, args -> {}, Patience.UNLIMITED);
  }

  /** A redrive holds the shard's lock, as the library's does. */
  Taken take(LetterAction action, List<Letter> letters) {
    HeldLock held = action == LetterAction.REDRIVE ? HeldLock.take(lock) : null;
    try (held) {
      String results =
          write(
              ToolScript.TAKE_LETTERS,
              LETTERS_PER_SCRIPT,
              args -> args.add(action.name().toLowerCase(Locale.ROOT)).add(offsetMillis),
              letters,
              letter -> 0,
              (letter, args) -> args.add(letter.id()).add(letter.token()));
      return new Taken(count(results, 'd'), count(results, 'k'));
    }
  }

  /** Takes back the ids of expired leases, which no consumer does while the queue is paused. */
  void reclaim() {
    Consumer<Args> rules = args -> args.add(offsetMillis).add(RepeatRule.KEEP_FIRST.name());
    boolean more = true;
    while (more) {
      more = scripts.run(Script.RECLAIM, rules, Patience.UNLIMITED).has("more");
    }
  }

  private List<Letter> lettersAfter(
      @Nullable Letter last, byte @Nullable [] id, boolean withPayloads) {
    Consumer<Args> encoding =
        args -> {
          args.add(id == null ? new byte[0] : id).add(withPayloads);
          if (last != null) {
            args.add(last.id()).add(last.token());
          }
        };
    return read(ToolScript.READ_LETTERS, encoding).table("letters").map(Letter::of);
  }

  private List<Groups.Counts> groupsAfter(@Nullable String last) {
    Consumer<Args> encoding =
        args -> {
          args.add(offsetMillis);
          if (last != null) {
            args.add(last);
          }
        };
    return read(ToolScript.READ_GROUPS, encoding).table("groups").map(Groups.Counts::of);
  }

  private Table matchesAfter(@Nullable Position position, byte[] group, boolean withIds) {
    return read(
        ToolScript.FIND_IN_GROUP, args -> Position.encode(position, args).add(group).add(withIds));
  }

  private Table pendingAfter(@Nullable Position position) {
    return read(ToolScript.READ_PENDING, args -> Position.encode(position, args)).table("records");
  }

  private void scan(ToolScript script, Consumer<Table> onReply) {
    String next = "0";
    do {
      String cursor = next;
      Table reply = read(script, args -> args.add(cursor));
      onReply.accept(reply);
      next = reply.text("cursor");
    } while (!next.equals("0"));
  }

  private Table read(ToolScript script, Consumer<Args> args) {
    return scripts.read(script, args, Patience.UNLIMITED);
  }

  /**
   * Returns the character that the script gives for each value. A script may stop short of the end,
   * to keep within its byte budget.
   */
  private <T> String write(
      ToolScript script,
      Consumer<Args> head,
      List<T> values,
      ToIntFunction<T> bytesOf,
      BiConsumer<T, Args> encode) {
    return write(script, PER_SCRIPT, head, values, bytesOf, encode);
  }

  private <T> String write(
      ToolScript script,
      Chunks perScript,
      Consumer<Args> head,
      List<T> values,
      ToIntFunction<T> bytesOf,
      BiConsumer<T, Args> encode) {
    StringBuilder results = new StringBuilder();
    while (results.length() < values.size()) {
      List<T> rest = values.subList(results.length(), values.size());
      List<T> part = rest.subList(0, perScript.firstSize(rest, bytesOf));
      Consumer<Args> all = head.andThen(args -> part.forEach(value -> encode.accept(value, args)));
      results.append(scripts.run(script, all, Patience.UNLIMITED).text("results"));
    }
    return results.toString();
  }

  private static Tally tallyOf(String results) {
    return new Tally(count(results, 'n'), count(results, 'm'), count(results, 's'));
  }

  private static long count(String results, char wanted) {
    return results.chars().filter(result -> result == wanted).count();
  }
}
