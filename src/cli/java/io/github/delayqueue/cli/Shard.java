package io.github.delayqueue.cli;

import io.github.delayqueue.RedisLock;
import io.github.delayqueue.internal.base.Chunks;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.base.RepeatRule;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Position;
import io.github.delayqueue.internal.store.Script;
import io.github.delayqueue.internal.store.ShardScripts;
import io.github.delayqueue.internal.store.Table;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tool's scripts on one shard. A read passes on one page at a time. A write takes any number of
 * values, and returns the character that its script gives for each.
 */
final class Shard {
  /** At fifteen arguments per id, a request stays under the library's limit of 3,999. */
  private static final Chunks PER_SCRIPT = new Chunks(250, 1 << 20);

  private static final Duration LOCK_WAIT =
      Duration.ofMillis(2 * Settings.DEFAULT_LOCK_TIMEOUT_MILLIS);

  /** An id and its value in the key of remembered versions. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes to the arrays.
  record Remembered(byte[] id, byte[] value) {}

  private final ShardScripts scripts;
  private final RedisLock lock;
  private final long offsetMillis;

  Shard(ShardScripts scripts, RedisLock lock, long offsetMillis) {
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

  Table show(byte[] id) {
    return read(ToolScript.SHOW, args -> args.add(id));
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

  /**
   * Reads the letters of one id, or with no id all letters, for as long as {@code onPage} wants
   * more.
   */
  void readLetters(
      byte @Nullable [] id, boolean withPayloads, Predicate<List<StoredLetter>> onPage) {
    byte[] none = {};
    for (byte[] after = none; ; ) {
      byte[] cursor = after;
      List<StoredLetter> page =
          read(
                  ToolScript.READ_LETTERS,
                  args -> args.add(id == null ? none : id).add(cursor).add(withPayloads))
              .table("letters")
              .map(StoredLetter::of);
      if (page.isEmpty() || !onPage.test(page)) {
        return;
      }
      after = page.get(page.size() - 1).name();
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

  String putIds(List<StoredId> ids) {
    return write(
        ToolScript.PUT_IDS,
        ids,
        StoredId::size,
        (args, part) -> part.forEach(id -> id.encode(args)));
  }

  String putLetters(List<StoredLetter> letters) {
    return write(
        ToolScript.PUT_LETTERS,
        letters,
        StoredLetter::size,
        (args, part) -> part.forEach(letter -> letter.encode(args)));
  }

  String putVersions(List<Remembered> versions) {
    return write(
        ToolScript.PUT_VERSIONS,
        versions,
        one -> 0,
        (args, part) -> part.forEach(one -> args.add(one.id()).add(one.value())));
  }

  String dropIds(List<StoredId> ids) {
    return write(
        ToolScript.DROP_IDS,
        ids,
        id -> 0,
        (args, part) -> part.forEach(id -> args.add(id.id()).add(id.fingerprint())));
  }

  void dropVersions() {
    scripts.run(ToolScript.DROP_VERSIONS, args -> {}, Patience.UNLIMITED);
  }

  String purge(List<StoredLetter> letters) {
    return takeLetters("purge", letters);
  }

  /** It holds the shard's lock, as the library's redrive does. */
  String redrive(List<StoredLetter> letters) {
    RedisLock.Handle held;
    try {
      held =
          lock.tryAcquire(LOCK_WAIT)
              .orElseThrow(
                  () ->
                      new Failure(
                          Failure.Kind.TRY_AGAIN,
                          "The queue's lock stayed held for " + Words.duration(LOCK_WAIT) + "."));
    } catch (InterruptedException e) {
      throw Failures.interrupted("redrive", e);
    }
    try (held) {
      return takeLetters("redrive", letters);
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

  private String takeLetters(String action, List<StoredLetter> letters) {
    return write(
        ToolScript.TAKE_LETTERS,
        letters,
        letter -> 0,
        (args, part) ->
            args.add(action)
                .add(offsetMillis)
                .addAll(part.stream().map(StoredLetter::name).toList()));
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

  /** A script may stop short of the end, to keep within its byte budget. */
  private <T> String write(
      ToolScript script,
      List<T> values,
      ToIntFunction<T> bytesOf,
      BiConsumer<Args, List<T>> encode) {
    StringBuilder results = new StringBuilder();
    while (results.length() < values.size()) {
      List<T> rest = values.subList(results.length(), values.size());
      List<T> part = rest.subList(0, PER_SCRIPT.firstSize(rest, bytesOf));
      results.append(
          scripts
              .run(script, args -> encode.accept(args, part), Patience.UNLIMITED)
              .text("results"));
    }
    return results.toString();
  }
}
