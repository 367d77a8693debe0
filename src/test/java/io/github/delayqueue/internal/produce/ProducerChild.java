package io.github.delayqueue.internal.produce;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.QueueListener;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;

/** The cases of {@link ProducerBoundsTest} that need a JVM of their own. Each prints a result. */
final class ProducerChild {
  private ProducerChild() {}

  public static void main(String[] args) throws Exception {
    try (RedisClient redis = RedisClient.builder().hostAndPort(HostAndPort.from(args[0])).build()) {
      DelayQueue.Builder builder = DelayQueue.builder(redis, args[1]);
      String result =
          switch (args[2]) {
            case "callback", "listener" -> outrun(builder.build(), args[2]);
            case "window" -> fillAMergeWindow(builder.mergeWindow(Duration.ofHours(1)).build());
            case "counters" ->
                countInAMergeWindow(builder.counters().mergeWindow(Duration.ofHours(1)).build());
            case "size" -> sizeOnVirtualThreads(builder.shards(12).build());
            case "bulk" -> interruptBulkCalls(builder.build());
            case "exit" -> exitInACallback(builder.build());
            default -> throw new IllegalArgumentException(args[2]);
          };
      System.out.println("result " + result);
    }
  }

  /** Adds more than the heap holds, and returns by how many adds the producer was ever ahead. */
  private static String outrun(DelayQueue queue, String slowPart) {
    AtomicLong heard = new AtomicLong();
    Runnable slow =
        () -> {
          LockSupport.parkNanos(1_000_000);
          heard.incrementAndGet();
        };
    boolean inListener = slowPart.equals("listener");
    if (inListener) {
      queue.addListener(
          new QueueListener() {
            @Override
            public void added(int count) {
              slow.run();
            }
          });
    }
    long mostAhead = 0;
    for (int i = 1; i <= (inListener ? 25_000 : 80_000); i++) {
      byte[] payload = new byte[1024];
      CompletableFuture<Boolean> add = queue.addAsync(Item.of("id" + i).withPayload(payload));
      if (!inListener) {
        var unused = add.thenApply(added -> payload).thenRun(slow);
      }
      mostAhead = Math.max(mostAhead, i - heard.get());
    }
    queue.close();
    return Long.toString(mostAhead);
  }

  /**
   * Offers more than the heap holds in three ways: ids, reports of one id, and callbacks of one id.
   * Returns how many callbacks ran.
   */
  private static String fillAMergeWindow(DelayQueue queue) {
    AtomicLong callbacks = new AtomicLong();
    for (int i = 0; i < 70_000; i++) {
      var unused = queue.addAsync(Item.of("id" + i).withPayload(new byte[1024]));
    }
    Item report = Item.of("id0").withPayload("x");
    for (int i = 0; i < 2_000_000; i++) {
      var unused = queue.addAsync(report);
    }
    for (int i = 0; i < 500_000; i++) {
      var unused = queue.addAsync(report).thenRun(callbacks::incrementAndGet);
    }
    queue.close();
    return callbacks.toString();
  }

  /**
   * Adds more increments than the heap could hold one by one. Returns how many ids Redis had before
   * the close, which a window that grew with them would have sent early.
   */
  private static String countInAMergeWindow(DelayQueue queue) {
    for (int i = 0; i < 3_000_000; i++) {
      var unused = queue.addAsync(Item.of("id" + i % 1000).increment("views", 1));
    }
    long sentEarly = queue.size();
    queue.close();
    return Long.toString(sentEarly);
  }

  /** Returns the most platform threads that there ever were. */
  private static String sizeOnVirtualThreads(DelayQueue queue) throws Exception {
    queue.add("a");
    ExecutorService threads = virtualThreads();
    List<Future<Long>> sizes = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      sizes.add(threads.submit(queue::size));
    }
    for (Future<Long> size : sizes) {
      if (size.get() != 1) {
        throw new AssertionError("size " + size.get());
      }
    }
    return Integer.toString(ManagementFactory.getThreadMXBean().getPeakThreadCount());
  }

  /** Returns the count and the interrupt flag after an add, and after a removal. */
  private static String interruptBulkCalls(DelayQueue queue) throws Exception {
    List<String> ids = IntStream.range(0, 50_000).mapToObj(i -> "id" + i).toList();
    return virtualThreads()
        .submit(
            () -> {
              Thread caller = Thread.currentThread();
              queue.addListener(
                  new QueueListener() {
                    @Override
                    public void added(int count) {
                      caller.interrupt();
                    }
                  });
              String added = queue.addBatch(ids) + " " + caller.isInterrupted();
              return added + " " + queue.remove(ids) + " " + caller.isInterrupted();
            })
        .get();
  }

  /** The hook prints how many milliseconds the close took. */
  private static String exitInACallback(DelayQueue queue) throws InterruptedException {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  long start = System.nanoTime();
                  queue.close();
                  System.out.println("result " + (System.nanoTime() - start) / 1_000_000);
                }));
    Thread main = Thread.currentThread();
    CountDownLatch exiting = new CountDownLatch(1);
    while (exiting.getCount() > 0) {
      var unused =
          queue
              .addAsync(Item.of("a"))
              .thenRun(
                  () -> {
                    if (!Thread.currentThread().equals(main)) {
                      exiting.countDown();
                      System.exit(0);
                    }
                  });
      Thread.sleep(100);
    }
    new CountDownLatch(1).await();
    throw new AssertionError("the JVM should have ended");
  }

  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }
}
