package io.github.delayqueue.chaos;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.Item;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.Status.Count;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Makes one thread's adds, and records each before it is sent and once it is acknowledged. */
record Sender(DelayQueue queue, Journal journal, Status status) {
  /**
   * One add for each of some ids.
   *
   * @param delay empty for the queue's own, with which an async add may wait in a merge window
   */
  record Wave(List<String> ids, long version, Kind kind, Optional<Duration> delay) {}

  /** Returns whether the adds were acknowledged. */
  boolean add(Wave wave) {
    List<Item> items = begin(wave);
    Runnable end = status.beginCall();
    try {
      if (items.size() == 1) {
        queue.add(items.get(0));
      } else {
        queue.addAll(items);
      }
    } catch (DelayQueueException e) {
      return false;
    } finally {
      end.run();
    }
    acknowledged(wave, wave.ids());
    return true;
  }

  /** Returns the step that waits for the answers. */
  Runnable addAsync(Wave wave) {
    Runnable end = status.beginCall();
    List<CompletableFuture<Boolean>> answers = begin(wave).stream().map(queue::addAsync).toList();
    return () -> {
      List<String> ids = new ArrayList<>();
      for (int i = 0; i < answers.size(); i++) {
        if (succeeds(answers.get(i))) {
          ids.add(wave.ids().get(i));
        }
      }
      end.run();
      acknowledged(wave, ids);
    };
  }

  /** Looks at no future of an add. */
  void addAndSync(Wave wave, Syncs syncs) {
    Runnable end = status.beginCall();
    boolean isInRedis = syncs.confirm(() -> begin(wave).forEach(this::addAndForget));
    end.run();
    acknowledged(wave, isInRedis ? wave.ids() : List.of());
  }

  private void addAndForget(Item item) {
    CompletableFuture<Boolean> unused = queue.addAsync(item);
  }

  void forgetVersion(String id) {
    Runnable end = status.beginCall();
    try {
      queue.forgetVersion(id);
    } catch (DelayQueueException e) {
      // The rules hold whether or not the id has kept its version.
    } finally {
      end.run();
    }
  }

  /** Waits for the answer to an async add. */
  static boolean succeeds(CompletableFuture<?> answer) {
    try {
      answer.join();
      return true;
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof DelayQueueException)) {
        throw e;
      }
      return false;
    }
  }

  private List<Item> begin(Wave wave) {
    long due = (Journal.now() / 1000 + wave.delay().orElse(Setup.QUEUE_DELAY).toMillis()) * 1000;
    journal.sending(
        wave.version(), wave.kind() == Kind.SERIES ? wave.version() : due, wave.kind(), wave.ids());
    return wave.ids().stream()
        .map(id -> item(id, wave))
        .map(item -> wave.delay().map(item::after).orElse(item))
        .toList();
  }

  private static Item item(String id, Wave wave) {
    Item withPayload = Item.of(id).withPayload(Add.payload(id, wave.version()));
    return switch (wave.kind()) {
      case PLAIN -> Item.of(id);
      case UNVERSIONED -> withPayload;
      case VERSIONED, FOLLOW_UP -> withPayload.withVersion(wave.version());
      case SERIES ->
          withPayload.withVersion(wave.version()).at(Instant.ofEpochMilli(wave.version() / 1000));
    };
  }

  private void acknowledged(Wave wave, List<String> ids) {
    journal.acknowledged(wave.version(), ids);
    status.add(Count.ACKNOWLEDGED_ADDS, ids.size());
  }
}
