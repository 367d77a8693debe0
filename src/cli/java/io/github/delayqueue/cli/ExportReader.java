package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Contents;
import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredId;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.CounterValue;
import io.github.delayqueue.internal.store.Increments;
import io.github.delayqueue.internal.store.Letter;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the lines that {@link ExportFormat} writes, in the order of their file. */
final class ExportReader {
  private static final int MAX_PAYLOAD_BYTES = 64 << 20;
  private static final int MAX_ERROR_BYTES = 4096;

  /** A token has 16 digits and is exact in Lua. */
  private static final long MAX_TOKEN = Checks.MAX_SCORE - 1;

  /** For a sequence, and for a letter without a token. It leaves room for higher tokens. */
  private static final long MAX_ROOMY_TOKEN = 9_000_000_000_000_000L;

  private final Contents into;
  private StoredKind kind = StoredKind.ORDINARY;
  private boolean isKindFixed;

  ExportReader(Contents into) {
    this.into = into;
  }

  StoredKind kind() {
    return kind;
  }

  /**
   * Returns whether the line held an id or a letter. Throws an {@link IllegalArgumentException}
   * that names what is wrong.
   */
  boolean read(String line) {
    if (line.isEmpty()) {
      return false;
    }
    JsonFields fields = JsonFields.parse(line);
    String type = fields.text("type").orElse("pending");
    switch (type.strip().toLowerCase(Locale.ROOT)) {
      case "queue" -> {
        describe(fields.whole(ExportReader::parseKind));
        return false;
      }
      case "pending" -> into.add(fields.whole(this::parseId));
      case "dead" -> into.add(fields.whole(this::parseLetter));
      default ->
          throw new IllegalArgumentException(
              "type must be \"pending\" or \"dead\", or \"queue\" in the first line, but is "
                  + Parsing.quote(type));
    }
    isKindFixed = true;
    return true;
  }

  /** Files that were joined together may say their kind more than once. */
  private void describe(StoredKind named) {
    if (isKindFixed && !named.equals(kind)) {
      throw new IllegalArgumentException(
          "this line begins the file of "
              + named.describe()
              + ", but the lines before it are of "
              + kind.describe());
    }
    kind = named;
    isKindFixed = true;
    into.describe(kind);
  }

  private static StoredKind parseKind(JsonFields fields) {
    String code = fields.required("kind", fields::text);
    return switch (code.strip().toLowerCase(Locale.ROOT)) {
      case "ordinary" -> StoredKind.ORDINARY;
      case "counters" -> StoredKind.COUNTERS;
      case "groups" -> StoredKind.groupedBy(fields.required("groupBy", fields::text), "groupBy");
      default ->
          throw new IllegalArgumentException(
              "kind must be \"counters\", \"groups\" or \"ordinary\", but is "
                  + Parsing.quote(code));
    };
  }

  private StoredId parseId(JsonFields fields) {
    byte[] id = idIn(fields);
    Instant firstDueAt = fields.time("firstDueAt").orElse(null);
    Run earlier = fields.object("earlier", inner -> parseEarlier(inner, firstDueAt)).orElse(null);
    Run newest =
        parseRun(fields, markIn(fields), earlier == null || earlier.isExtra() ? firstDueAt : null);
    if (newest.isExtra() && earlier != null) {
      throw new IllegalArgumentException("an extra run cannot have an earlier attempt");
    }
    if (kind.hasCounters() && earlier != null && (!isFrozen(earlier) || isFrozen(newest))) {
      throw new IllegalArgumentException(
          "an id with an earlier attempt needs a sequence in that attempt, and none outside it");
    }
    return new StoredId(id, newest, earlier, "");
  }

  private boolean isFrozen(Run run) {
    return kind.contentOf(run.payload()).sequence() > 0;
  }

  private Run parseEarlier(JsonFields fields, @Nullable Instant firstDueOfId) {
    Run.Mark mark = markIn(fields);
    return parseRun(
        fields,
        mark,
        mark == Run.Mark.EXTRA ? fields.time("firstDueAt").orElse(null) : firstDueOfId);
  }

  private Run parseRun(JsonFields fields, Run.Mark mark, @Nullable Instant firstDueAt) {
    return new Run(
        fields.required("dueAt", fields::time),
        attemptsIn(fields),
        versionIn(fields),
        contentIn(fields),
        mark,
        firstDueAt,
        false);
  }

  private Run.Mark markIn(JsonFields fields) {
    boolean recurs = fields.flag("recurs");
    boolean isRegular = fields.flag("series");
    boolean isExtra = fields.flag("extra");
    refuseForCounters(recurs || isRegular || isExtra, "a series");
    if (isExtra && (recurs || isRegular)) {
      throw new IllegalArgumentException("extra cannot be true together with recurs or series");
    } else if (isExtra) {
      return Run.Mark.EXTRA;
    } else if (recurs) {
      return Run.Mark.NEXT;
    }
    return isRegular ? Run.Mark.REGULAR : Run.Mark.NONE;
  }

  private Letter parseLetter(JsonFields fields) {
    Instant diedAt = fields.required("diedAt", fields::time);
    if (diedAt.isBefore(Instant.EPOCH)) {
      throw new IllegalArgumentException("diedAt must not be before 1970, but is " + diedAt);
    }
    String error = fields.text("error").orElse("");
    Checks.atMost(Checks.utf8(error, "error"), MAX_ERROR_BYTES, "error");
    Instant resumesAt = fields.time("resumesAt").orElse(null);
    boolean isOfSeries = fields.flag("series") || resumesAt != null;
    refuseForCounters(isOfSeries, "a series");
    return new Letter(
        idIn(fields),
        fields
            .number("token", MAX_TOKEN)
            .orElse(Math.min(MAX_ROOMY_TOKEN, diedAt.toEpochMilli() * 1000)),
        diedAt,
        attemptsIn(fields),
        versionIn(fields),
        error,
        contentIn(fields),
        isOfSeries,
        resumesAt);
  }

  private static byte[] idIn(JsonFields fields) {
    return fields.required("id", name -> fields.bytes(name, text -> Checks.id(text, name)));
  }

  private static int attemptsIn(JsonFields fields) {
    return fields.number("attempts", Integer.MAX_VALUE - 1).orElse(0L).intValue();
  }

  private long versionIn(JsonFields fields) {
    Optional<Long> version = fields.number("version", Long.MAX_VALUE);
    refuseForCounters(version.isPresent(), "a version");
    return version.orElse(Addition.NO_VERSION);
  }

  private void refuseForCounters(boolean isGiven, String feature) {
    if (isGiven && kind.hasCounters()) {
      throw new IllegalArgumentException("a counter queue cannot have " + feature);
    }
  }

  /** What the queue stores as the payload. */
  private byte @Nullable [] contentIn(JsonFields fields) {
    Optional<Increments> increments = fields.object("increments", ExportReader::parseIncrements);
    if (!kind.hasCounters()) {
      if (increments.isPresent()) {
        throw new IllegalArgumentException(
            "a file with increments must begin with the line "
                + ExportFormat.line(StoredKind.COUNTERS));
      }
      return payloadIn(fields);
    }
    return new CounterValue(
            fields.number("sequence", 1, MAX_ROOMY_TOKEN).orElse(0L),
            fields.required("increments", name -> increments),
            payloadIn(fields))
        .format();
  }

  private static Increments parseIncrements(JsonFields amounts) {
    Increments all = Increments.NONE;
    for (String name : amounts.unreadNames()) {
      all = all.plus(name, amounts.number(name, -Checks.MAX_SCORE, Checks.MAX_SCORE).orElseThrow());
    }
    return all;
  }

  private static byte @Nullable [] payloadIn(JsonFields fields) {
    return fields
        .bytes("payload", text -> Checks.utf8(text, "payload"))
        .map(payload -> Checks.atMost(payload, MAX_PAYLOAD_BYTES, "payload"))
        .orElse(null);
  }
}
