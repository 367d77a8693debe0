package io.github.delayqueue.internal.store;

/**
 * A dead letter.
 *
 * @param lastAttempt the attempt that failed last, with the time of death as its due time
 */
public record Letter(Entry lastAttempt, String error) {
  /** Reads what letter.lua makes. */
  static Letter of(Table fields) {
    long diedAt = fields.number("diedAt");
    return new Letter(
        new Entry(
            fields.bytes("id"),
            fields.bytesOrNull("payload"),
            fields.version("version"),
            diedAt,
            diedAt,
            (int) fields.number("attempts"),
            0,
            0,
            false),
        fields.text("reason"));
  }
}
