package it.orders;

import static it.orders.Launcher.CLASS_PATH;
import static it.orders.Launcher.java;

import io.github.delayqueue.DelayQueue;
import io.micrometer.core.instrument.MeterRegistry;
import it.support.Expect;
import it.support.LocalRedis;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import redis.clients.jedis.Jedis;

/**
 * Runs {@link OrdersApplication} with lazy beans, after ahead-of-time processing, and in a test.
 */
public final class OrdersCheck {
  private static final String APPLICATION = OrdersApplication.class.getName();

  private OrdersCheck() {}

  public static void run() throws Exception {
    try (LocalRedis server = LocalRedis.start();
        LocalRedis cache = LocalRedis.start();
        Jedis admin = new Jedis(server.uri())) {
      List<String> settings =
          List.of(
              "-Dspring.data.redis.url=" + server.uri(),
              "-Dcache.url=" + cache.uri(),
              "-Ddelay-queue.queues.timeouts.delay=0s",
              "-Ddelay-queue.queues.timeouts.retry.fixed-backoff=1h");
      String log =
          java(CLASS_PATH, settings, "-Dspring.main.lazy-initialization=true", APPLICATION);
      Expect.equal(true, log.contains("0.2.0 used the bean 'cache'"), "a warning in " + log);
      Expect.equal(false, log.contains("@QueueWorker"), "a warning about workers in " + log);
      Expect.equal(List.of("bad"), admin.zrange("timeouts", 0, -1), "the ids that are left");

      admin.flushAll();
      String processed = Launcher.processAheadOfTime(APPLICATION, settings);
      checkHints();
      java(processed, settings, "-Dspring.aot.enabled=true", APPLICATION);
      Expect.equal(List.of("bad"), admin.zrange("timeouts", 0, -1), "the ids that are left");

      String idleQueue = "-Ddelay-queue.queues.idle.delay=1m";
      log = java(CLASS_PATH, settings, idleQueue, WithAMock.class.getName());
      Expect.equal(false, log.contains("may hide"), "a warning about Boot's own beans in " + log);
    }
  }

  private static void checkHints() throws Exception {
    StringBuilder hints = new StringBuilder();
    for (Path file : Launcher.filesIn(Launcher.AOT + "resources/META-INF/native-image")) {
      hints.append(Files.readString(file));
    }
    for (String hint : List.of(".lua", "QueueProperties$Retry", "\"write\"", "\"memberOf\"")) {
      Expect.equal(true, hints.indexOf(hint) >= 0, "a hint for " + hint);
    }
  }

  /** A test of the application, which runs without JUnit. */
  @SpringBootTest(classes = OrdersApplication.class)
  public static final class WithAMock {
    @MockitoBean DelayQueue timeouts;
    @Autowired MeterRegistry meters;

    public static void main(String[] args) throws Exception {
      WithAMock test = new WithAMock();
      new TestContextManager(WithAMock.class).prepareTestInstance(test);
      Mockito.verify(test.timeouts, Mockito.never()).worker(Mockito.any());
      Expect.equal(
          List.of("idle"),
          test.meters.getMeters().stream()
              .map(meter -> meter.getId().getTag("queue"))
              .distinct()
              .toList(),
          "the queues that have meters");
    }
  }
}
