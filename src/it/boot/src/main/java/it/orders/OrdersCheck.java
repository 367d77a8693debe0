package it.orders;

import io.github.delayqueue.DelayQueue;
import io.micrometer.core.instrument.MeterRegistry;
import it.support.Expect;
import it.support.LocalRedis;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplicationAotProcessor;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import redis.clients.jedis.Jedis;

/**
 * Runs {@link OrdersApplication} with lazy beans, after ahead-of-time processing, and in a test.
 */
public final class OrdersCheck {
  private static final String APPLICATION = OrdersApplication.class.getName();
  private static final String CLASS_PATH = System.getProperty("java.class.path");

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
      java(processAheadOfTime(settings), settings, "-Dspring.aot.enabled=true", APPLICATION);
      Expect.equal(List.of("bad"), admin.zrange("timeouts", 0, -1), "the ids that are left");

      String idleQueue = "-Ddelay-queue.queues.idle.delay=1m";
      log = java(CLASS_PATH, settings, idleQueue, WithAMock.class.getName());
      Expect.equal(false, log.contains("may hide"), "a warning about Boot's own beans in " + log);
    }
  }

  /** Returns the class path of the result. */
  private static String processAheadOfTime(List<String> settings) throws Exception {
    String out = "target/aot/";
    java(
        CLASS_PATH,
        settings,
        SpringApplicationAotProcessor.class.getName(),
        APPLICATION,
        out + "sources",
        out + "resources",
        out + "classes",
        "it",
        "orders");
    String path = String.join(File.pathSeparator, out + "classes", out + "resources", CLASS_PATH);
    List<String> javac =
        new ArrayList<>(List.of("com.sun.tools.javac.Main", "-cp", path, "-d", out + "classes"));
    filesIn(out + "sources").forEach(source -> javac.add(source.toString()));
    java(path, List.of(), javac.toArray(String[]::new));

    StringBuilder hints = new StringBuilder();
    for (Path file : filesIn(out + "resources/META-INF/native-image")) {
      hints.append(Files.readString(file));
    }
    for (String hint : List.of(".lua", "QueueProperties$Retry", "\"write\"", "\"memberOf\"")) {
      Expect.equal(true, hints.indexOf(hint) >= 0, "a hint for " + hint);
    }
    return path;
  }

  private static List<Path> filesIn(String directory) throws Exception {
    try (Stream<Path> files = Files.walk(Path.of(directory))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  /** Returns what the process printed. */
  private static String java(String classPath, List<String> settings, String... arguments)
      throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-cp", classPath));
    command.addAll(settings);
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile(Path.of("target"), "orders", ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    int code = process.waitFor();
    String printed = Files.readString(log);
    Expect.equal(0, code, "the exit code after " + printed);
    return printed;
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
