package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.QueueCase;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples under "Recurring work" in docs/tasks.md do what the page says. */
class SeriesManualTest extends QueueCase {
  private final Semaphore proceed = new Semaphore(0);
  private Class<?> examples;

  @BeforeEach
  void compile(@TempDir Path folder) throws Exception {
    String section =
        Files.readString(Path.of("docs/tasks.md"))
            .split("\n## Recurring work|\n### The rules", -1)[1];
    String methods = ("```" + section + "```java").replaceAll("(?s)```\\s.*?```java", "");
    Path file = folder.resolve("Series.java");
    Files.writeString(
        file,
        "import io.github.delayqueue.*; import java.time.*; import java.util.*;"
            + " import java.util.function.*; class Series {"
            + methods
            + "}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", file.toString()))
        .isZero();
    examples = closing(new URLClassLoader(new URL[] {folder.toUri().toURL()})).loadClass("Series");
  }

  private void call(String name, Object... arguments) throws Exception {
    Method method =
        Stream.of(examples.getDeclaredMethods())
            .filter(m -> m.getName().equals(name))
            .findAny()
            .orElseThrow();
    method.setAccessible(true);
    method.invoke(null, arguments);
  }

  private DelayQueue instance() {
    return open(stepped().maxPollInterval(Duration.ofMillis(10)));
  }

  @Test
  void aJobThatEveryInstanceRegistersRunsOncePerMinute() throws Exception {
    List<Instant> runs = new CopyOnWriteArrayList<>();
    Runnable job =
        () -> {
          runs.add(testTime.instant());
          proceed.acquireUninterruptibly();
        };
    DelayQueue queue = instance();
    for (int minute = 1; minute <= 3; minute++) {
      call("startEveryMinute", instance(), testTime, job);
      advance(MINUTE);
      eventually().until(runs::size, Integer.valueOf(minute)::equals);
      call("startEveryMinute", instance(), testTime, job);
      proceed.release();
      eventually().until(() -> queue.sizeInFlight() == 0);
    }

    assertThat(runs)
        .containsExactly(START.plusSeconds(60), START.plusSeconds(120), START.plusSeconds(180));
    assertThat(queue.list(9).messages())
        .extracting(Message::dueAt)
        .containsExactly(START.plusSeconds(240));
  }

  @Test
  void aChangeOfZoneMovesTheSeriesWhetherItWaitsOrRuns() throws Exception {
    DelayQueue queue = open(realTime());
    call("subscribe", queue, "ann", ZoneId.of("Europe/Berlin"));
    call("changeZone", queue, "ann", ZoneId.of("Asia/Tokyo"));
    assertNineOClockIn("Asia/Tokyo", queue);

    call("startDigests", queue, (Consumer<String>) user -> proceed.acquireUninterruptibly());
    queue.runNow("ann");
    eventually().until(proceed::hasQueuedThreads);
    call("changeZone", queue, "ann", ZoneId.of("America/Lima"));
    proceed.release();
    eventually().until(() -> queue.sizeInFlight() == 0);

    assertNineOClockIn("America/Lima", queue);
  }

  private static void assertNineOClockIn(String zone, DelayQueue queue) {
    Message next = queue.find("ann").orElseThrow();
    assertThat(next.text()).isEqualTo(zone);
    assertThat(LocalTime.ofInstant(next.dueAt(), ZoneId.of(zone))).isEqualTo(LocalTime.of(9, 0));
  }
}
