package io.github.delayqueue.admin;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Table;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The groups of a grouped queue. */
public final class Groups {
  private static final Comparator<Counts> LEAST_BUSY_FIRST =
      Comparator.comparingLong(Counts::due)
          .thenComparingLong(Counts::inFlight)
          .thenComparingLong(Counts::later)
          .thenComparing(Counts::name, Comparator.reverseOrder());

  /** A setting of the consumers that can keep a group's due ids waiting. */
  public enum Limit {
    IN_FLIGHT,
    RATE
  }

  /**
   * Waiting attempts count as due or later. A follow-up that waits for its id's attempt may not.
   */
  public record Counts(
      String name, long due, long later, long inFlight, @Nullable Limit heldBackBy) {
    /** Reads a group of read_groups.lua. */
    static Counts of(Table group) {
      Limit rate = group.has("isTooFast") ? Limit.RATE : null;
      return new Counts(
          group.text("name"),
          group.number("due"),
          group.number("later"),
          group.number("held"),
          group.has("isFull") ? Limit.IN_FLIGHT : rate);
    }
  }

  private final StoredQueue queue;

  /** Refuses a queue of another kind. */
  public Groups(StoredQueue queue) {
    if (!queue.kind().hasGroups()) {
      throw Failure.badInput(
          "There are no groups in " + queue + ", because it is " + queue.kind().describe() + ".");
    }
    this.queue = queue;
  }

  /** Reads every group, and keeps those with the most due ids. */
  public Top<Counts> busiest(int limit) {
    Monitor.Progress progress = queue.monitor.begin("Reading groups", 0);
    PriorityQueue<Counts> kept = new PriorityQueue<>(LEAST_BUSY_FIRST);
    LongAdder total = new LongAdder();
    for (Shard shard : queue.shards) {
      shard.readGroups(
          page -> {
            kept.addAll(page);
            while (kept.size() > limit) {
              kept.remove();
            }
            total.add(page.size());
            progress.advance(page.size());
          });
    }
    return new Top<>(total.sum(), kept.stream().sorted(LEAST_BUSY_FIRST.reversed()).toList());
  }

  public long countPending(String group) {
    byte[] name = bytesOf(group);
    Monitor.Progress progress = queue.monitor.begin("Counting the group's ids", 0);
    LongAdder count = new LongAdder();
    queue
        .shardOf(name)
        .findInGroup(
            name,
            false,
            page -> {
              count.add(page.count());
              progress.advance(page.count());
              return true;
            });
    return count.sum();
  }

  /** Passes on a group's first pending ids, by due time. */
  public void forEachPending(String group, long limit, Consumer<StoredId> action) {
    byte[] name = bytesOf(group);
    Monitor.Progress progress = queue.monitor.begin("Listing ids", 0);
    LongAdder count = new LongAdder();
    queue
        .shardOf(name)
        .findInGroup(
            name,
            true,
            page -> {
              page.ids().stream().limit(limit - count.sum()).forEach(action);
              count.add(page.count());
              progress.advance(page.count());
              return count.sum() < limit;
            });
  }

  /** Refuses a name that no group can have. */
  byte[] bytesOf(String group) {
    byte[] name = Checks.utf8(group, "The group");
    if (!Arrays.equals(queue.groupOf(name), name)) {
      throw Failure.badInput(
          "A group is the text before the first "
              + Log.quote(String.valueOf(queue.kind().separator()))
              + " of an id, so "
              + Log.quote(group)
              + " cannot be one.");
    }
    return name;
  }
}
