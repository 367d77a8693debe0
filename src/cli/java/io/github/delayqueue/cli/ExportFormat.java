package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredId;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.store.Letter;

/** Writes the lines of an export. docs/cli.md describes their fields. */
final class ExportFormat {
  private ExportFormat() {}

  static Json line(StoredKind kind) {
    return new Json().with("type", "queue").withKind(kind);
  }

  static Json line(StoredId stored, StoredKind kind) {
    Run earlier = stored.earlier();
    return withRun(start("pending", stored.id()), stored.newest(), kind)
        .with("firstDueAt", stored.firstDueAt())
        .with("earlier", earlier == null ? null : withRun(new Json(), earlier, kind));
  }

  static Json line(Letter letter, StoredKind kind) {
    return withLetter(start("dead", letter.id()), letter, kind).with("token", letter.token());
  }

  static Json withLetter(Json json, Letter letter, StoredKind kind) {
    return json.with("diedAt", letter.diedAt())
        .with("attempts", letter.attempts())
        .withVersion(letter.version())
        .with("error", letter.error())
        .withContent(kind, letter.payload())
        .withFlag("series", letter.isOfSeries())
        .with("resumesAt", letter.resumesAt());
  }

  /** The first due time of any run but an extra one is a field of its id. */
  static Json withRun(Json json, Run run, StoredKind kind) {
    return json.with("dueAt", run.dueAt())
        .with("attempts", run.attempts())
        .withVersion(run.version())
        .withContent(kind, run.payload())
        .withFlag("recurs", run.mark() == Run.Mark.NEXT)
        .withFlag("series", run.mark() == Run.Mark.REGULAR)
        .withFlag("extra", run.isExtra())
        .with("firstDueAt", run.isExtra() ? run.firstDueAt() : null);
  }

  /** A bare ZADD can store an id that the API would refuse. Base64 takes it past the checks. */
  private static Json start(String type, byte[] id) {
    Json json = new Json().with("type", type);
    return id.length == 0 || id.length > Checks.MAX_ID_BYTES
        ? json.withBase64("id", id)
        : json.withBytes("id", id);
  }
}
