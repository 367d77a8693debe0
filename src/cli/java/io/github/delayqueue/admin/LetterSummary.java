package io.github.delayqueue.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.Position;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over some dead letters finds.
 *
 * @param lastDiedAt the time of the newest letter
 * @param groups empty if the queue has none
 * @param page some of the letters, the newest first
 * @param next where the next page begins, if there is one
 */
public record LetterSummary(
    long total,
    Instant lastDiedAt,
    Commonest errors,
    Commonest groups,
    List<Letter> page,
    @Nullable Position next) {

  /**
   * The page has the newest letters that come {@code before} a position. Errors count as one if
   * {@code errorText} gives them the same text.
   */
  public static LetterSummary of(
      LetterSelection letters,
      UnaryOperator<String> errorText,
      @Nullable Position before,
      int pageSize) {
    StoredQueue queue = letters.queue();
    Commonest errors = new Commonest();
    Commonest groups = new Commonest();
    TreeMap<Position, Letter> newest = new TreeMap<>();
    LongAccumulator last = new LongAccumulator(Math::max, 0);
    long total =
        letters.forEachLetter(
            letter -> {
              last.accumulate(letter.diedAt().toEpochMilli());
              errors.add(errorText.apply(letter.error()), letter.diedAt());
              if (queue.kind().hasGroups()) {
                groups.add(new String(queue.groupOf(letter.id()), UTF_8), letter.diedAt());
              }
              Position position = positionOf(letter);
              if (before == null || position.compareTo(before) < 0) {
                newest.put(position, letter);
              }
              if (newest.size() > pageSize + 1) {
                newest.pollFirstEntry();
              }
            });
    Position next = null;
    if (newest.size() > pageSize) {
      newest.pollFirstEntry();
      next = newest.firstKey();
    }
    return new LetterSummary(
        total,
        Instant.ofEpochMilli(last.get()),
        errors,
        groups,
        List.copyOf(newest.descendingMap().values()),
        next);
  }

  /** The letters of one batch have the same time and token. */
  private static Position positionOf(Letter letter) {
    ByteBuffer name = ByteBuffer.allocate(Long.BYTES + letter.id().length);
    return new Position(
        (double) letter.diedAt().toEpochMilli(),
        name.putLong(letter.token()).put(letter.id()).array());
  }
}
