package io.github.delayqueue.chaos;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.chaos.Journal.Event;
import io.github.delayqueue.chaos.Status.Count;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One round of adds to the counter queue at each call. An add that fails leaves its sums in doubt,
 * and a fault could hide there. So ids change every few seconds, and each thread has a name of its
 * own beside the one that all share.
 */
final class Incrementer implements Runnable {
  /** Begins every id of the counter queue. */
  static final String COUNTER = "c";

  /** The name to which every add gives 1. */
  static final String ADDS = "adds";

  private static final int IDS = 60;
  private static final int SECONDS_OF_AN_ID = 5;
  private static final int ADDS_A_ROUND = 150;
  private static final int ADDS_A_WINDOW = 6000;

  private final DelayQueue queue;
  private final Journal journal;
  private final Status status;
  private final boolean hasWindow;
  private final Random random;
  private final String ownName;

  Incrementer(Sender sender, boolean hasWindow, long seed) {
    queue = sender.queue();
    journal = sender.journal();
    status = sender.status();
    this.hasWindow = hasWindow;
    random = new Random(seed);
    ownName = Long.toUnsignedString(seed, Character.MAX_RADIX);
  }

  @Override
  public void run() {
    Runnable end = status.beginCall();
    try {
      switch (random.nextInt(12)) {
        case 0 -> add(items(1));
        case 1, 2 -> add(items(ADDS_A_ROUND));
        case 3 -> add(delayed(items(ADDS_A_ROUND)));
        case 4 -> addAsync(delayed(items(ADDS_A_ROUND)));
        case 5 -> disturb();
        default -> addAsync(items(hasWindow ? ADDS_A_WINDOW : ADDS_A_ROUND));
      }
    } catch (DelayQueueException e) {
      // The journal has no acknowledgement, so the call may or may not count.
    } finally {
      end.run();
    }
  }

  /** None of these may change a sum. */
  private void disturb() {
    switch (random.nextInt(3)) {
      case 0 -> queue.add(ids().get(random.nextInt(IDS)));
      case 1 -> queue.addBatch(ids());
      default -> queue.deadLetters().redriveAll();
    }
  }

  private void add(List<Item> items) {
    journal.increments(Event.INCREMENTING, items);
    if (items.size() == 1) {
      queue.add(items.get(0));
    } else {
      queue.addAll(items);
    }
    acknowledged(items);
  }

  private void addAsync(List<Item> items) {
    journal.increments(Event.INCREMENTING, items);
    List<CompletableFuture<Boolean>> answers = items.stream().map(queue::addAsync).toList();
    List<Item> added = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (Sender.succeeds(answers.get(i))) {
        added.add(items.get(i));
      }
    }
    acknowledged(added);
  }

  private void acknowledged(List<Item> items) {
    journal.increments(Event.INCREMENTED, items);
    status.add(Count.ACKNOWLEDGED_ADDS, items.size());
  }

  private static List<String> ids() {
    long second = Journal.now() / 1_000_000;
    return IntStream.range(0, IDS)
        .mapToObj(i -> COUNTER + i + "-" + (second + i) / SECONDS_OF_AN_ID)
        .toList();
  }

  private List<Item> items(int count) {
    List<String> ids = ids();
    return Stream.generate(() -> item(ids.get(random.nextInt(IDS)))).limit(count).toList();
  }

  private Item item(String id) {
    Item item = Item.of(id).increment(ADDS, 1).increment(ownName, random.nextInt(1, 1000));
    return random.nextInt(10) == 0 ? item.withPayload(ownName) : item;
  }

  /** An add with a delay of its own passes the merge window. */
  private List<Item> delayed(List<Item> items) {
    Duration delay = Duration.ofMillis(random.nextInt(50, 300));
    return items.stream().map(item -> item.after(delay)).toList();
  }
}
