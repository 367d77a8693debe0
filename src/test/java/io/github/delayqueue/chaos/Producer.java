package io.github.delayqueue.chaos;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.chaos.History.Add;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;

/** Adds in paced rounds until its process ends, and prints how many of each were acknowledged. */
final class Producer implements Runnable {
  private static final int REPEATED_IDS = 2000;
  private static final int ADDS_A_ROUND = 250;
  private static final long ROUND_NANOS = 100_000_000;

  private final DelayQueue queue;
  private final Journal journal;
  private final Random random;
  private final String ownPrefix;
  private long singles;

  Producer(DelayQueue queue, Journal journal, long seed) {
    this.queue = queue;
    this.journal = journal;
    random = new Random(seed);
    ownPrefix = Long.toUnsignedString(seed, Character.MAX_RADIX) + "-";
  }

  @Override
  public void run() {
    while (true) {
      long end = System.nanoTime() + ROUND_NANOS;
      round();
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  private void round() {
    int way = random.nextInt(10);
    Set<String> ids = new LinkedHashSet<>();
    while (ids.size() < (way == 0 ? 1 : ADDS_A_ROUND)) {
      // The loss of an id that is added once cannot hide behind a newer add.
      ids.add(random.nextInt(10) == 0 ? ownPrefix + singles++ : "r" + random.nextInt(REPEATED_IDS));
    }
    long version = Journal.now();
    Duration delay = Duration.ofMillis(random.nextInt(50, 300));
    long due = (version / 1000 + delay.toMillis()) * 1000;
    List<Item> items =
        ids.stream()
            .map(id -> Item.of(id).withPayload(new Add(id, version, due, false).payload()))
            .map(item -> item.withVersion(version).after(delay))
            .toList();

    journal.sending(version, due, ids);
    List<String> acknowledged = way > 5 ? addAsync(items) : add(items);
    journal.acknowledged(acknowledged);
    System.out.println(acknowledged.size());
  }

  private List<String> add(List<Item> items) {
    try {
      if (items.size() == 1) {
        queue.add(items.get(0));
      } else {
        queue.addAll(items);
      }
      return items.stream().map(Item::id).toList();
    } catch (DelayQueueException e) {
      return List.of();
    }
  }

  private List<String> addAsync(List<Item> items) {
    List<CompletableFuture<Boolean>> answers = items.stream().map(queue::addAsync).toList();
    List<String> acknowledged = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      try {
        answers.get(i).join();
        acknowledged.add(items.get(i).id());
      } catch (CompletionException e) {
        if (!(e.getCause() instanceof DelayQueueException)) {
          throw e;
        }
      }
    }
    return acknowledged;
  }
}
