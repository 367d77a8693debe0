package io.github.delayqueue.admin;

import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.ZSetStore.LetterAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Some of a queue's dead letters, without their payloads. Each method reads all of them, because
 * version 0.1.0 does not list its letters by time.
 *
 * @param ids whose letters to take, or empty for those of every id
 * @param error text that a letter's error must contain
 * @param group the group that a letter's id must have
 * @param condition what else must be true of a letter
 */
public record LetterSelection(
    StoredQueue queue,
    List<byte[]> ids,
    @Nullable String error,
    @Nullable String group,
    @Nullable Predicate<Letter> condition) {
  private static final Comparator<Letter> OLDEST_FIRST =
      Comparator.comparing(Letter::diedAt).thenComparingLong(Letter::token);

  /** The letters that have one error. */
  public record ErrorCount(long count, Letter newest) {
    private ErrorCount plus(ErrorCount other) {
      return new ErrorCount(
          count + other.count, Collections.max(List.of(newest, other.newest), OLDEST_FIRST));
    }
  }

  public LetterSelection(
      StoredQueue queue, List<byte[]> ids, @Nullable String error, @Nullable String group) {
    this(queue, ids, error, group, null);
  }

  public long count() {
    return ids.isEmpty() && error == null && group == null && condition == null
        ? queue.api().stats().dead()
        : forEachPage("Counting dead letters", (shard, page) -> {});
  }

  public Top<Letter> newest(int limit) {
    PriorityQueue<Letter> kept = new PriorityQueue<>(OLDEST_FIRST);
    long total =
        forEachLetter(
            letter -> {
              kept.add(letter);
              if (kept.size() > limit) {
                kept.remove();
              }
            });
    return new Top<>(total, kept.stream().sorted(OLDEST_FIRST.reversed()).toList());
  }

  public Top<ErrorCount> commonestErrors(int limit) {
    Map<String, ErrorCount> counts = new HashMap<>();
    long total =
        forEachLetter(
            letter -> {
              if (counts.size() < Top.MAX_ROWS || counts.containsKey(letter.error())) {
                counts.merge(letter.error(), new ErrorCount(1, letter), ErrorCount::plus);
              }
            });
    Comparator<ErrorCount> rarestFirst =
        Comparator.comparingLong(ErrorCount::count).thenComparing(ErrorCount::newest, OLDEST_FIRST);
    return new Top<>(
        total, counts.values().stream().sorted(rarestFirst.reversed()).limit(limit).toList());
  }

  /** It passes each letter once, so one that must stay does not hold it up. */
  public Taken take(LetterAction action) {
    List<Taken> pages = new ArrayList<>();
    forEachPage("Going through dead letters", (shard, page) -> pages.add(shard.take(action, page)));
    return pages.stream().reduce(new Taken(0, 0), Taken::plus);
  }

  long forEachLetter(Consumer<Letter> action) {
    return forEachPage("Reading dead letters", (shard, page) -> page.forEach(action));
  }

  /** Returns how many letters were selected. */
  private long forEachPage(String step, BiConsumer<Shard, List<Letter>> action) {
    byte[] groupName = group == null ? null : new Groups(queue).bytesOf(group);
    Monitor.Progress progress = queue.monitor.begin(step, queue.api().stats().dead());
    LongAdder count = new LongAdder();
    BiConsumer<Shard, List<Letter>> onPage =
        (shard, page) -> {
          List<Letter> selected =
              page.stream()
                  .filter(
                      letter ->
                          groupName == null || Arrays.equals(queue.groupOf(letter.id()), groupName))
                  .filter(this::matches)
                  .filter(letter -> condition == null || condition.test(letter))
                  .toList();
          if (!selected.isEmpty()) {
            action.accept(shard, selected);
          }
          count.add(selected.size());
          progress.advance(page.size());
        };
    if (ids.isEmpty()) {
      List<Shard> shards = groupName == null ? queue.shards : List.of(queue.shardOf(groupName));
      shards.forEach(shard -> shard.readLetters(null, false, page -> onPage.accept(shard, page)));
    }
    for (byte[] id : ids) {
      Shard shard = queue.shardOf(id);
      shard.readLetters(id, false, page -> onPage.accept(shard, page));
    }
    return count.sum();
  }

  /** The text may have been copied from the tool's output, where control characters are escaped. */
  private boolean matches(Letter letter) {
    return error == null
        || letter.error().contains(error)
        || Log.escape(letter.error()).contains(error);
  }
}
