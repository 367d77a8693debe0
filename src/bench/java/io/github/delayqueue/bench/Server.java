package io.github.delayqueue.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.delayqueue.support.RedisProcess;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisMonitor;
import redis.clients.jedis.args.FlushMode;
import redis.clients.jedis.resps.Slowlog;

/** Reads what the server under test spends. */
final class Server implements AutoCloseable {
  private static final String END_OF_COUNT = "end-of-count";
  private static final int SLOWLOG_LENGTH = 100_000;
  private static final int SLOWLOG_MICROS = 50;

  private final RedisProcess process;
  private final Jedis admin;

  Server(RedisProcess process) {
    this.process = process;
    this.admin = process.admin();
  }

  HostAndPort address() {
    return process.address();
  }

  void flush() {
    admin.flushAll(FlushMode.SYNC);
  }

  String product() throws IOException {
    Properties info = info("server");
    return info.containsKey("valkey_version")
        ? "Valkey " + info.getProperty("valkey_version")
        : "Redis " + info.getProperty("redis_version");
  }

  /** Times work that returns how many items it did, and gives items a second. */
  Sample rate(Callable<? extends Number> work) throws Exception {
    double cpuBefore = cpuMicros();
    long start = System.nanoTime();
    double items = work.call().doubleValue();
    long nanos = System.nanoTime() - start;
    return new Sample(items * 1e9 / nanos, (cpuMicros() - cpuBefore) / items);
  }

  /** Like {@link #rate(Callable)}, and fails if the work did not do every item. */
  Sample rate(int expected, Callable<? extends Number> work) throws Exception {
    return rate(
        () -> {
          long items = work.call().longValue();
          if (items != expected) {
            throw new IllegalStateException("Did " + items + " items of " + expected);
          }
          return items;
        });
  }

  double cpuMicros() throws IOException {
    Properties info = info("cpu");
    return 1e6
        * (Double.parseDouble(info.getProperty("used_cpu_sys"))
            + Double.parseDouble(info.getProperty("used_cpu_user")));
  }

  /** The exact size of all keys, which unlike used_memory leaves out the clients' buffers. */
  long bytesInKeys() {
    return admin.keys("*").stream().mapToLong(key -> admin.memoryUsage(key, 0)).sum();
  }

  /** Counts the calls that clients send. MONITOR tells them from the commands inside scripts. */
  long callsDuring(Duration window) {
    AtomicLong calls = new AtomicLong();
    try (Jedis monitor = process.admin()) {
      monitor.monitor(
          new JedisMonitor() {
            @Override
            public void proceed(Connection connection) {
              CompletableFuture.delayedExecutor(window.toMillis(), MILLISECONDS)
                  .execute(() -> admin.echo(END_OF_COUNT));
              super.proceed(connection);
            }

            @Override
            public void onCommand(String line) {
              if (line.contains(END_OF_COUNT)) {
                client.disconnect();
              } else if (!line.contains("[0 lua]")) {
                calls.incrementAndGet();
              }
            }
          });
    }
    return calls.get();
  }

  /** Returns the milliseconds of each script that the work ran, bar the very shortest. */
  List<Sample> scriptsOf(Callable<?> work) throws Exception {
    Map<String, String> before = admin.configGet("slowlog-*");
    admin.configSet("slowlog-max-len", String.valueOf(SLOWLOG_LENGTH));
    admin.configSet("slowlog-log-slower-than", String.valueOf(SLOWLOG_MICROS));
    admin.slowlogReset();
    work.call();
    List<Slowlog> entries = admin.slowlogGet(SLOWLOG_LENGTH);
    before.forEach(admin::configSet);
    admin.slowlogReset();
    return entries.stream()
        .filter(entry -> entry.getArgs().get(0).toUpperCase(Locale.ROOT).startsWith("EVAL"))
        .map(entry -> Sample.of(entry.getExecutionTime() / 1e3))
        .toList();
  }

  @Override
  public void close() {
    admin.close();
  }

  private Properties info(String section) throws IOException {
    Properties fields = new Properties();
    fields.load(new StringReader(admin.info(section)));
    return fields;
  }
}
