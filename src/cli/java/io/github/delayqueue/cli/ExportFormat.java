package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Contents;
import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredId;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Letter;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The lines of an export, in both directions. docs/cli.md describes their fields. */
final class ExportFormat {
  private static final int MAX_PAYLOAD_BYTES = 64 << 20;
  private static final int MAX_ERROR_BYTES = 4096;

  /** A token has 16 digits and is exact in Lua. */
  private static final long MAX_TOKEN = Checks.MAX_SCORE - 1;

  /** For a letter without a token. It leaves room above to find a free one. */
  private static final long MAX_DEFAULT_TOKEN = 9_000_000_000_000_000L;

  private ExportFormat() {}

  static Json line(StoredId stored) {
    Run earlier = stored.earlier();
    return withRun(start("pending", stored.id()), stored.newest())
        .with("firstDueAt", stored.firstDueAt())
        .with("earlier", earlier == null ? null : withRun(new Json(), earlier));
  }

  static Json line(Letter letter) {
    return withLetter(start("dead", letter.id()), letter).with("token", letter.token());
  }

  static Json withLetter(Json json, Letter letter) {
    return json.with("diedAt", letter.diedAt())
        .with("attempts", letter.attempts())
        .withVersion(letter.version())
        .with("error", letter.error())
        .withBytes("payload", letter.payload())
        .withFlag("series", letter.isOfSeries())
        .with("resumesAt", letter.resumesAt());
  }

  /** The first due time of any run but an extra one is a field of its id. */
  static Json withRun(Json json, Run run) {
    return json.with("dueAt", run.dueAt())
        .with("attempts", run.attempts())
        .withVersion(run.version())
        .withBytes("payload", run.payload())
        .withFlag("recurs", run.mark() == Run.Mark.NEXT)
        .withFlag("series", run.mark() == Run.Mark.REGULAR)
        .withFlag("extra", run.isExtra())
        .with("firstDueAt", run.isExtra() ? run.firstDueAt() : null);
  }

  /**
   * Returns what adds the line's id or letter. Throws an {@link IllegalArgumentException} that
   * names what is wrong.
   */
  static Consumer<Contents> parse(String line) {
    JsonFields fields = JsonFields.parse(line);
    String type = fields.text("type").orElse("pending");
    Consumer<Contents> value =
        switch (type.strip().toLowerCase(Locale.ROOT)) {
          case "pending" -> {
            StoredId id = parseId(fields);
            yield into -> into.add(id);
          }
          case "dead" -> {
            Letter letter = parseLetter(fields);
            yield into -> into.add(letter);
          }
          default ->
              throw new IllegalArgumentException(
                  "type must be \"pending\" or \"dead\", but is " + Parsing.quote(type));
        };
    fields.refuseOthers();
    return value;
  }

  /** A bare ZADD can store an id that the API would refuse. Base64 takes it past the checks. */
  private static Json start(String type, byte[] id) {
    Json json = new Json().with("type", type);
    return id.length == 0 || id.length > Checks.MAX_ID_BYTES
        ? json.withBase64("id", id)
        : json.withBytes("id", id);
  }

  private static StoredId parseId(JsonFields fields) {
    byte[] id = idIn(fields);
    Instant firstDueAt = fields.time("firstDueAt").orElse(null);
    Run earlier = fields.object("earlier", inner -> parseEarlier(inner, firstDueAt)).orElse(null);
    Run newest =
        parseRun(fields, markIn(fields), earlier == null || earlier.isExtra() ? firstDueAt : null);
    if (newest.isExtra() && earlier != null) {
      throw new IllegalArgumentException("an extra run cannot have an earlier attempt");
    }
    return new StoredId(id, newest, earlier, "");
  }

  private static Run parseEarlier(JsonFields fields, @Nullable Instant firstDueOfId) {
    Run.Mark mark = markIn(fields);
    return parseRun(
        fields,
        mark,
        mark == Run.Mark.EXTRA ? fields.time("firstDueAt").orElse(null) : firstDueOfId);
  }

  private static Run parseRun(JsonFields fields, Run.Mark mark, @Nullable Instant firstDueAt) {
    return new Run(
        fields.required("dueAt", fields::time),
        attemptsIn(fields),
        versionIn(fields),
        payloadIn(fields),
        mark,
        firstDueAt,
        false);
  }

  private static Run.Mark markIn(JsonFields fields) {
    boolean recurs = fields.flag("recurs");
    boolean isRegular = fields.flag("series");
    boolean isExtra = fields.flag("extra");
    if (isExtra && (recurs || isRegular)) {
      throw new IllegalArgumentException("extra cannot be true together with recurs or series");
    } else if (isExtra) {
      return Run.Mark.EXTRA;
    } else if (recurs) {
      return Run.Mark.NEXT;
    }
    return isRegular ? Run.Mark.REGULAR : Run.Mark.NONE;
  }

  private static Letter parseLetter(JsonFields fields) {
    Instant diedAt = fields.required("diedAt", fields::time);
    if (diedAt.isBefore(Instant.EPOCH)) {
      throw new IllegalArgumentException("diedAt must not be before 1970, but is " + diedAt);
    }
    String error = fields.text("error").orElse("");
    Checks.atMost(Checks.utf8(error, "error"), MAX_ERROR_BYTES, "error");
    Instant resumesAt = fields.time("resumesAt").orElse(null);
    return new Letter(
        idIn(fields),
        fields
            .number("token", MAX_TOKEN)
            .orElse(Math.min(MAX_DEFAULT_TOKEN, diedAt.toEpochMilli() * 1000)),
        diedAt,
        attemptsIn(fields),
        versionIn(fields),
        error,
        payloadIn(fields),
        fields.flag("series") || resumesAt != null,
        resumesAt);
  }

  private static byte[] idIn(JsonFields fields) {
    return fields.required("id", name -> fields.bytes(name, text -> Checks.id(text, name)));
  }

  private static int attemptsIn(JsonFields fields) {
    return fields.number("attempts", Integer.MAX_VALUE - 1).orElse(0L).intValue();
  }

  private static long versionIn(JsonFields fields) {
    return fields.number("version", Long.MAX_VALUE).orElse(Addition.NO_VERSION);
  }

  private static byte @Nullable [] payloadIn(JsonFields fields) {
    return fields
        .bytes("payload", text -> Checks.utf8(text, "payload"))
        .map(payload -> Checks.atMost(payload, MAX_PAYLOAD_BYTES, "payload"))
        .orElse(null);
  }
}
