package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.util.PrefixedKeyArgumentPreProcessor;

/** What depends on the whole server, or on the way to it. */
class ServerTest extends OwnServerCase {
  @Test
  void queuesListsEachQueueOnceWithItsCounts() {
    Tool tool = Tool.at(server().address());
    assertThat(tool.out("queues")).contains("no queues");
    open(on(redis(), "plain")).add("a");
    open(on(redis(), "app:{tagged}").shards(4)).addBatch(anyIds(1234), HOUR);
    open(on(redis(), "plain")).pause();
    redis().hset("other:meta", "stamp", "postage");
    redis().set("text:meta", "x");

    JsonObject queues = tool.json("queues");
    assertThat(Tool.column(queues, "queues", "queue")).containsExactly("app:{tagged}", "plain");
    assertThat(Tool.column(queues, "queues", "shards")).containsExactly("4", "1");
    assertThat(Tool.column(queues, "queues", "due")).containsExactly("0", "1");
    assertThat(tool.out("queues")).containsSubsequence("app:{tagged}", "1,234", "plain", "paused");
  }

  @Test
  void readingChangesNothingAndReclaimsNoLease() throws Exception {
    DelayQueue queue =
        open(
            on(redis())
                .shards(2)
                .keepHistory(false)
                .clock(InstantSource.fixed(Instant.now().minus(HOUR))));
    ToolCase.kill(queue, item("dead", "x"), "bad");
    queue.add("expired");
    claim(queue);
    queue.addBatch(anyIds(10));
    String changes = server().info("rdb_changes_since_last_save");

    for (String command :
        List.of("queues", "status %s", "list %s", "show %s expired", "dead %s", "export %s")) {
      Tool.at(server().address()).out(String.format(command, name).split(" "));
    }
    assertThat(server().info("rdb_changes_since_last_save")).isEqualTo(changes);
  }

  @Test
  void thePasswordComesFromTheUrlOrTheEnvironment() {
    userWith("~* &* +@all >p@ss/w:rd+%");
    administer(admin -> admin.configSet("requirepass", "hunter2"));
    Tool tool = Tool.at(server().address());
    tool.run("queues").failsWith(1, "DELAY_QUEUE_PASSWORD");
    tool.with("DELAY_QUEUE_PASSWORD", "hunter2").out("queues");
    tool.with("REDISCLI_AUTH", "hunter2").out("queues");
    tool.out("queues", "--url", "redis://:hunter2@" + server().address());
    tool.out("queues", "--url", "redis://app:p@ss/w:rd+%@" + server().address());
    tool.out("queues", "--url", "redis://app:p%40ss%2Fw%3Ard%2B%25@" + server().address());
    tool.with("DELAY_QUEUE_PASSWORD", "secret")
        .out("queues", "--url", "redis://app:@" + server().address());

    Tool.Outcome wrong = tool.run("queues", "--url", "redis://:hunter3@" + server().address());
    wrong.failsWith(1, "WRONGPASS");
    Tool.Outcome malformed = tool.run("queues", "--url", "http://:hunter3@" + server().address());
    malformed.failsWith(2, "redis://");
    assertThat(wrong.err() + malformed.err()).doesNotContain("hunter3");
  }

  @Test
  void aServerThatRepeatsThePasswordIsNotQuoted() {
    // Redis repeats the arguments of a command that it does not know.
    use(RedisProcess.start("--rename-command", "HELLO", ""));
    Tool.Outcome outcome =
        Tool.at(server().address()).with("DELAY_QUEUE_PASSWORD", "hunter2").run("queues");
    outcome.failsWith(1, "HELLO");
    assertThat(outcome.err()).doesNotContain("hunter2");
  }

  @Test
  void theManualsAclNamesWhatAnotherDatabaseNeeds() throws Exception {
    String page = Files.readString(Path.of("docs/operations.md"));
    Matcher rules =
        Pattern.compile("(?s)(~app:\\* -@all[^`]+).*database other than 0\\s+needs `(.+?)`")
            .matcher(page);
    assertThat(rules.find()).isTrue();
    userWith(rules.group(1).replace('\n', ' ') + rules.group(2));
    Tool tool = Tool.at("valkey://app:secret@" + server().address() + "?db=3");
    tool.typing("{\"id\":\"a\",\"dueAt\":0}").out("import", "app:{a}", "-");
    assertThat(server().info("db3")).startsWith("keys=");
    assertThat(Tool.at("redis://app:secret@" + server().address() + "/3").out("export", "app:{a}"))
        .hasLineCount(1);
  }

  @Test
  void theManualsAclAndScanAllowEveryCommand() throws Exception {
    Matcher rules =
        Pattern.compile("~app:\\* -@all[^`]+")
            .matcher(Files.readString(Path.of("docs/operations.md")));
    assertThat(rules.find()).isTrue();
    DelayQueue queue =
        open(
            on(userWith(rules.group().replace('\n', ' ') + "+scan"), "app:{a}")
                .rememberVersions(HOUR));
    open(on(redis(), "forbidden")).add("a");
    ToolCase.kill(queue, item("dead", "x"), "bad");
    ToolCase.kill(queue, item("worse", "x"), "bad");
    queue.add(Item.of("done").withVersion(1));
    drain(queue);
    Tool tool = Tool.at("redis://app:secret@" + server().address());

    assertThat(tool.out("queues")).contains("app:{a}").doesNotContain("forbidden");
    tool.typing(tool.out("export", "app:{a}")).out("import", "app:{copy}", "-");
    for (String command :
        List.of(
            "add %s a b",
            "run %s a",
            "status %s",
            "list %s",
            "show %s a",
            "dead %s",
            "redrive %s dead",
            "pause %s",
            "resume %s",
            "remove %s b",
            "purge app:{copy} --all",
            "move %s app:{b} --shards 2",
            "delete %s")) {
      tool.out(("-y " + command.replace("%s", "app:{a}")).split(" "));
    }
    assertThat(Tool.values(tool.json("status", "app:{b}"), "pending", "dead"))
        .containsExactly("2", "1");
  }

  @Test
  void tlsNeedsATrustedCertificateForThatHost() {
    use(RedisProcess.startTls());
    open(on(redis())).add("a");
    String certificate;
    try (Jedis admin = server().admin()) {
      certificate = admin.configGet("tls-cert-file").get("tls-cert-file");
    }
    Tool tool = Tool.at("rediss://" + server().address());
    assertThat(tool.out("queues", "--cacert", certificate)).contains(name);
    tool.run("queues").failsWith(1, "certification path");
    tool.run("queues", "--cacert", certificate + ".missing")
        .failsWith(2, "Cannot read certificates");
  }

  @Test
  void aDatabaseAndAKeyPrefixAreUsed() {
    JedisClientConfig config =
        server()
            .clientConfig()
            .database(3)
            .commandKeyArgumentPreProcessor(new PrefixedKeyArgumentPreProcessor("app:"))
            .build();
    DelayQueue queue = open(on(closing(server().client(config))).shards(2));
    queue.add("a");
    Tool tool = Tool.at("redis://" + server().address() + "/3");
    assertThat(tool.run("queues").err()).contains("--key-prefix \"app:\"");
    assertThat(tool.out("queues", "--key-prefix", "app:")).contains(name);
    tool.out("add", name, "b", "--key-prefix", "app:");
    assertThat(drainIds(queue)).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aServerThatIsDownOrNotNamedIsSaidSo() {
    Tool tool = Tool.at(server().address());
    server().kill();
    tool.run("queues").failsWith(5, server().address().toString());
    new Tool(Map.of(), "").run("queues").failsWith(2, "--url");
  }

  @Test
  void aFullServerRefusesAMoveAndLosesNothing() {
    open(on(redis())).addBatch(anyIds(2000), HOUR);
    Tool tool = Tool.at(server().address());
    open(on(redis(), "new")).resume();
    administer(admin -> admin.configSet("maxmemory", "1"));
    tool.run("move", name, "new", "-y").failsWith(5, "Nothing is lost");
    administer(admin -> admin.configSet("maxmemory", "0"));
    assertThat(tool.out("move", name, "new", "-y")).contains("Moved 2,000 ids");
  }
}
