package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.ReleasedJar;
import io.github.delayqueue.support.TestRedis;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.RedisClient;

/** The tool on a queue that a released jar stored. */
@Tag("slow")
class ReleasedQueueTest extends ToolCase {
  /** It uses only names that the first release has. */
  static final class OldProcess {
    private OldProcess() {}

    public static void main(String[] args) throws Exception {
      try (RedisClient redis = RedisClient.create(URI.create(args[0]));
          DelayQueue queue =
              DelayQueue.builder(redis, args[1])
                  .shards(3)
                  .delay(Duration.ZERO)
                  .retry(RetryPolicy.fixed(Duration.ZERO).withMaxAttempts(2))
                  .build()) {
        queue.add(Item.of("dead").withPayload("remains"));
        for (int attempt = 1; attempt <= 2; attempt++) {
          queue
              .claim(Duration.ofSeconds(10))
              .orElseThrow()
              .retry(new IllegalStateException("disk full"));
        }
        queue.add(Item.of("retried").withPayload("again").withVersion(7));
        queue.claim(Duration.ZERO).orElseThrow().retry(Duration.ofHours(1));
        queue.add(Item.of("held").withPayload("busy"));
        Lease lease = queue.claim(Duration.ZERO).orElseThrow();
        System.out.println("holding " + ProcessHandle.current().pid());
        System.in.read();
        lease.release();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.github.delayqueue.support.ReleasedJar#versions")
  void itIsReadRepairedAndMoved(String version) throws Exception {
    ChildJvm old =
        closing(
            ReleasedJar.find(version)
                .start(OldProcess.class, TestRedis.shared().uri().toString(), name));
    String pid = old.awaitLine("holding ", MINUTE).substring("holding ".length());

    assertThat(tool().out("queues")).contains(name);
    assertThat(Tool.values(tool().json("status", name), "shards", "pending", "inFlight", "dead"))
        .containsExactly("3", "1", "1", "1");
    assertThat(Tool.column(tool().json("list", name), "ids", "version")).containsExactly("7");
    String holder = version.equals("0.1.0") ? "left no name" : "process " + pid;
    assertThat(tool().out("show", name, "held")).contains("in flight", holder, "busy");
    assertThat(tool().out("dead", name)).contains("disk full");
    assertThat(tool().out("export", name).lines()).hasSize(3);
    tool().out("redrive", name, "--error", "disk", "-y");
    tool().run("move", name, name + "2", "-y", "--timeout", "0").failsWith(5, "1 id in flight");

    old.send("");
    tool().out("move", name, name + "2", "-y");
    DelayQueue moved = open(DelayQueue.builder(redis(), name + "2"));
    assertThat(drain(moved)).extracting(Message::text).containsExactlyInAnyOrder("remains", "busy");
    assertThat(moved.find("retried").orElseThrow().attempt()).isEqualTo(2);
  }

  @Test
  void seriesWaitingAttemptsVersionsAndLargePayloadsAreReadImportedAndMoved() throws Exception {
    ReleasedData.store(TestRedis.shared().address(), name);
    assertWhole(name);
    assertThat(Tool.values(tool().json("show", name, "done"), "state", "rememberedVersion"))
        .containsExactly("done", "5");

    tool().typing(tool().out("export", name)).out("import", name + "-copy", "-");
    assertWhole(name + "-copy");

    tool().out("move", name, name + "-moved", "--shards", "2", "-y");
    assertWhole(name + "-moved");
    DelayQueue moved =
        open(DelayQueue.builder(redis(), name + "-moved").shards(2).rememberVersions(HOUR));
    assertThat(moved.add(Item.of("done").withVersion(5))).as("a repeated report").isFalse();
    assertThat(drain(moved)).extracting(Message::text).containsExactly(ReleasedData.LARGE);
  }

  private void assertWhole(String queue) {
    assertThat(
            Tool.values(
                tool().json("status", queue), "pending", "waitingAttempts", "inFlight", "dead"))
        .containsExactly("4", "1", "0", "2");
    assertThat(Tool.values(exported(queue, "series"), "dueAt", "recurs", "version", "payload"))
        .containsExactly(ReleasedData.NEXT_RUN.toString(), "true", "1", "digest");
    assertThat(exported(queue, "large").get("payload").getAsString()).isEqualTo(ReleasedData.LARGE);
    JsonObject shown = tool().json("show", queue, "waiting");
    assertThat(Tool.values(shown.getAsJsonObject("waiting"), "attempts", "version", "payload"))
        .containsExactly("1", "1", "attempt");
    assertThat(Tool.values(shown.getAsJsonObject("pending"), "dueAt", "version", "payload"))
        .containsExactly(ReleasedData.FOLLOW_UP.toString(), "2", "follow-up");
  }

  private JsonObject exported(String queue, String id) {
    List<JsonObject> lines =
        tool()
            .out("export", queue)
            .lines()
            .map(line -> JsonParser.parseString(line).getAsJsonObject())
            .filter(line -> line.get("id").getAsString().equals(id))
            .toList();
    assertThat(lines).hasSize(1);
    return lines.get(0);
  }
}
