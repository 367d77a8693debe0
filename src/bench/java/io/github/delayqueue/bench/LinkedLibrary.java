package io.github.delayqueue.bench;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.QueueStats;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.UnifiedJedis;

/**
 * Drives the jar that this class is linked to. {@link ReleaseLoader} loads it a second time, so it
 * may use only the last release's API, and no other class of this package but {@link Driver}.
 */
public final class LinkedLibrary implements Driver.Library {
  private final UnaryOperator<DelayQueue.Builder> settings;

  public LinkedLibrary() {
    this(builder -> builder);
  }

  LinkedLibrary(UnaryOperator<DelayQueue.Builder> settings) {
    this.settings = settings;
  }

  @Override
  public Driver open(UnifiedJedis redis, String name) {
    return open(DelayQueue.builder(redis, name));
  }

  @Override
  public Driver open(UnifiedJedis redis, String name, Duration delay, Duration mergeWindow) {
    return open(DelayQueue.builder(redis, name).delay(delay).mergeWindow(mergeWindow));
  }

  private Driver open(DelayQueue.Builder builder) {
    return new QueueDriver(settings.apply(builder).build());
  }

  private record QueueDriver(DelayQueue queue) implements Driver {
    @Override
    public void add(String id) {
      queue.add(id);
    }

    @Override
    public Future<?> addAsync(String id, byte[] payload) {
      return queue.addAsync(Item.of(id).withPayload(payload));
    }

    @Override
    public Future<?> addAsync(String id, byte[] payload, long version) {
      return queue.addAsync(Item.of(id).withPayload(payload).withVersion(version));
    }

    @Override
    public int addBatch(List<String> ids) {
      return queue.addBatch(ids);
    }

    @Override
    public int addBatch(List<String> ids, Instant dueAt) {
      return queue.addBatch(ids, dueAt);
    }

    @Override
    public int addDue(List<String> ids) {
      return queue.addBatch(ids, Duration.ZERO);
    }

    @Override
    public int addAll(List<String> ids, byte[] payload, long version) {
      return queue.addAll(
          ids.stream().map(id -> Item.of(id).withPayload(payload).withVersion(version)).toList());
    }

    @Override
    public int addAll(List<String> ids, byte[] payload) {
      return queue.addAll(ids.stream().map(id -> Item.of(id).withPayload(payload)).toList());
    }

    @Override
    public int addSpaced(List<String> ids, Instant first) {
      return queue.addAll(spaced(ids, first).toList());
    }

    @Override
    public int addSpaced(List<String> ids, Instant first, byte[] payload) {
      return queue.addAll(spaced(ids, first).map(item -> item.withPayload(payload)).toList());
    }

    private static Stream<Item> spaced(List<String> ids, Instant first) {
      return IntStream.range(0, ids.size())
          .mapToObj(i -> Item.of(ids.get(i)).at(first.plusMillis(i)));
    }

    @Override
    public int poll() {
      return queue.pollBatch().size();
    }

    @Override
    public int claimAndAck() throws InterruptedException {
      Optional<Lease> lease = queue.claim(Duration.ZERO);
      return lease.isPresent() && lease.get().ack() ? lease.get().batch().size() : 0;
    }

    @Override
    public void startTaskWorker(int threads, Task task) {
      queue.taskWorker(message -> task.run()).threads(threads).start();
    }

    @Override
    public long unfinished() {
      QueueStats stats = queue.stats();
      return stats.pending() + stats.inFlight();
    }

    @Override
    public void onAdded(IntConsumer count) {
      queue.addListener(
          new QueueListener() {
            @Override
            public void added(int ids) {
              count.accept(ids);
            }

            @Override
            public void coalesced(int ids) {
              count.accept(ids);
            }
          });
    }

    @Override
    public void onAcked(IntConsumer count) {
      queue.addListener(
          new QueueListener() {
            @Override
            public void acked(int ids) {
              count.accept(ids);
            }
          });
    }

    @Override
    public void close() {
      queue.close();
    }
  }
}
