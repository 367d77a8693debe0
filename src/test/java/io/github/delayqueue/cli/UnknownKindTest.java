package io.github.delayqueue.cli;

import static io.github.delayqueue.cli.Tool.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.RedisProcess;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

/** A tool refuses a queue that is newer than itself, and leaves it whole. */
class UnknownKindTest {
  private static final List<String> COMMANDS =
      List.of(
          "status q",
          "list q",
          "show q a:1",
          "dead q",
          "redrive q --all",
          "purge q --all",
          "pause q",
          "resume q",
          "add q a:2",
          "remove q a:1",
          "delete q",
          "export q",
          "import q -",
          "move q new",
          "move plain q");

  private RedisProcess server;
  private Tool tool;

  @BeforeEach
  void start() throws Exception {
    server = RedisProcess.start();
    tool = Tool.at(server.address()).typing("{\"id\":\"a:1\",\"dueAt\":1}");
    tool.out("import", "plain", "-");
  }

  @AfterEach
  void stop() throws Exception {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"format=3", "format=2", "format=3 kind=counters", "format=2 kind=streams"})
  void thisToolRefusesAStampThatItDoesNotKnow(String format) {
    tool.out("import", "q", "-");
    try (Jedis admin = server.admin()) {
      admin.hset("{q}:meta", "stamp", format + " shards=1 name=q");
    }
    Map<String, String> before = lastingData();

    for (String command : COMMANDS) {
      tool.run(("-y " + command).split(" ")).failsWith(1, "does not know", format);
    }
    Tool.Outcome queues = tool.run("queues", "--json");
    queues.failsWith(1, "does not know", format);
    assertThat(column(queues.json(), "queues", "queue")).containsExactly("plain");
    assertThat(lastingData()).isEqualTo(before);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"counters", "groups"})
  void theReleasedToolRefusesBothKinds(String kind) throws Exception {
    try (RedisClient redis = RedisClient.create(server.address());
        ReleasedTool released = new ReleasedTool(ReleasedData.VERSION)) {
      DelayQueue.Builder builder = DelayQueue.builder(redis, "q").shards(2).delay(Duration.ZERO);
      boolean counts = kind.equals("counters");
      try (DelayQueue queue = (counts ? builder.counters() : builder.groupBy(':')).build()) {
        queue.add(counts ? Item.of("a:1").increment("views", 1) : Item.of("a:1"));
      }
      Map<String, String> before = lastingData();

      for (String command : COMMANDS) {
        released.runLike(tool, ("-y " + command).split(" ")).failsWith(1, "kind=" + kind);
      }
      assertThat(lastingData()).isEqualTo(before);
      assertThat(column(tool.json("queues"), "queues", "kind")).containsExactly("ordinary", kind);
      assertThat(tool.out("queues")).containsPattern("q +" + kind + " +2 +1 ");
    }
  }

  private Map<String, String> lastingData() {
    try (Jedis admin = server.admin()) {
      return admin.keys("*").stream()
          .filter(key -> admin.pttl(key) == -1)
          .collect(Collectors.toMap(key -> key, key -> HexFormat.of().formatHex(admin.dump(key))));
    }
  }
}
