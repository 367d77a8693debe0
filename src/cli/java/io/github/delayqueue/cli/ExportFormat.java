package io.github.delayqueue.cli;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Addition;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The lines of an export, in both directions. docs/cli.md describes their fields. */
final class ExportFormat {
  private static final int MAX_PAYLOAD_BYTES = 64 << 20;
  private static final int MAX_ERROR_BYTES = 4096;
  private static final int MAX_ID_BYTES = 1024;

  /** A token has 16 digits and is exact in Lua. */
  private static final long MAX_TOKEN = Checks.MAX_SCORE - 1;

  /** For a letter without a token. It leaves room above to find a free one. */
  private static final long MAX_DEFAULT_TOKEN = 9_000_000_000_000_000L;

  private ExportFormat() {}

  static Json line(StoredId stored) {
    Run earlier = stored.earlier();
    return withRun(start("pending", stored.id()), stored.newest())
        .with("firstDueAt", stored.firstDueAt())
        .with("recurs", stored.recurs() ? true : null)
        .with("earlier", earlier == null ? null : withRun(new Json(), earlier));
  }

  static Json line(StoredLetter letter) {
    return start("dead", letter.id())
        .with("diedAt", letter.diedAt())
        .with("attempts", letter.attempts())
        .withVersion(letter.version())
        .with("error", letter.error())
        .withBytes("payload", letter.payload())
        .with("token", letter.token());
  }

  static Json withRun(Json json, Run run) {
    return json.with("dueAt", run.dueAt())
        .with("attempts", run.attempts())
        .withVersion(run.version())
        .withBytes("payload", run.payload());
  }

  /** Throws an {@link IllegalArgumentException} that names what is wrong. */
  static Stored parse(String line) {
    JsonFields fields = JsonFields.parse(line);
    String type = fields.text("type").orElse("pending");
    Stored stored =
        switch (type.strip().toLowerCase(Locale.ROOT)) {
          case "pending" -> parseId(fields);
          case "dead" -> parseLetter(fields);
          default ->
              throw new IllegalArgumentException(
                  "type must be \"pending\" or \"dead\", but is " + Words.quote(type));
        };
    fields.refuseOthers();
    return stored;
  }

  /** A bare ZADD can store an id that the API would refuse. Base64 takes it past the checks. */
  private static Json start(String type, byte[] id) {
    Json json = new Json().with("type", type);
    return id.length == 0 || id.length > MAX_ID_BYTES
        ? json.withBase64("id", id)
        : json.withBytes("id", id);
  }

  private static StoredId parseId(JsonFields fields) {
    return new StoredId(
        idIn(fields),
        parseRun(fields),
        fields.object("earlier", ExportFormat::parseRun).orElse(null),
        fields.time("firstDueAt").orElse(null),
        fields.flag("recurs"),
        false,
        "");
  }

  private static Run parseRun(JsonFields fields) {
    return new Run(
        fields.required("dueAt", fields::time),
        attemptsIn(fields),
        versionIn(fields),
        payloadIn(fields));
  }

  private static StoredLetter parseLetter(JsonFields fields) {
    Instant diedAt = fields.required("diedAt", fields::time);
    if (diedAt.isBefore(Instant.EPOCH)) {
      throw new IllegalArgumentException("diedAt must not be before 1970, but is " + diedAt);
    }
    String error = fields.text("error").orElse("");
    Checks.atMost(Checks.utf8(error, "error"), MAX_ERROR_BYTES, "error");
    return new StoredLetter(
        idIn(fields),
        fields
            .number("token", MAX_TOKEN)
            .orElse(Math.min(MAX_DEFAULT_TOKEN, diedAt.toEpochMilli() * 1000)),
        diedAt,
        attemptsIn(fields),
        versionIn(fields),
        error,
        payloadIn(fields));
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
