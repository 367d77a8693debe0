package io.github.delayqueue.cli;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.delayqueue.support.RedisProcess;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

/**
 * A script that was written for the released tool works with this one, which may only add to it.
 */
@Tag("slow")
class ReleasedToolTest {
  private static final Pattern COMMAND = Pattern.compile("(?m)^  ([a-z][a-z-]*)(?=  |,)");

  /** An option has its "=" if it takes a value. */
  private static final Pattern OPTION = Pattern.compile("(?m)(?<=^ {2,6}|^  -\\w, )--?[\\w-]+=?");

  /** These hold wording, or an age that grows between two runs, so only their type counts. */
  private static final Set<String> UNSTEADY =
      Set.of("text", "overdueMillis", "failingForMillis", "oldestInFlightMillis");

  private static final Map<String, byte[]> DUMPS = new HashMap<>();
  private static RedisProcess server;
  private static ReleasedTool released;
  private static Tool tool;
  private static String releasedExport;

  @BeforeAll
  static void store() throws Exception {
    server = RedisProcess.start();
    released = new ReleasedTool(ReleasedData.VERSION);
    tool = Tool.at(server.address());
    ReleasedData.store(server.address(), "q");
    releasedExport = released.runLike(tool, "export", "q").out();
    try (Jedis admin = server.admin()) {
      admin.set("not-a-queue", "text");
      admin.hset("other:{future}:meta", "stamp", "format=999 shards=1 name=future");
      admin.keys("*").forEach(key -> DUMPS.put(key, admin.dump(key)));
    }
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
    released.close();
  }

  @Test
  void everyCommandAndOptionIsStillThere() throws Exception {
    List<String> commands = matches(COMMAND, released.runLike(tool, "--help").out());
    assertThat(commands).hasSize(15);
    assertThat(matches(COMMAND, tool.out("--help"))).containsAll(commands);
    assertKeepsOptions("--help");
    for (String command : commands) {
      assertKeepsOptions(command, "--help");
    }
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | queues
          0 | queues --key-prefix unused:
          0 | status q
          0 | status q --offset=2d
          0 | status q-held --lock-key {q-held}:other
          0 | status q-held
          0 | status q-held --stuck-after 2h
          0 | list q
          0 | list q --limit 2
          0 | list q --all
          0 | show q series
          0 | show q waiting
          0 | show q retried
          0 | show q done
          0 | show q dead
          0 | show q-held busy
          0 | show q-held removed
          0 | dead q
          0 | dead q --limit 1
          0 | dead q --error disk
          0 | dead q --by-error
          0 | redrive q dead -y
          0 | redrive q --error row -y
          0 | redrive q --all --yes
          0 | purge q dead -y
          0 | purge q --error row -y
          0 | purge q --all -y
          0 | pause q
          0 | resume q
          0 | add q new retried
          0 | add q new --after 1h30m --payload text
          0 | add q new retried --at 2130-01-01T00:00:00+08:00 --version 6
          0 | add q --at 5049129600000 -- -dash
          0 | remove q series waiting missing -y
          0 | delete q -y
          0 | export q
          0 | export q-held
          0 | import q -
          0 | import copy - --shards 2
          0 | move q copy --shards 2 -y
          0 | move q q-held -y
          1 | status future --key-prefix other:
          2 | import not-a-queue -
          2 | unknown-command
          2 | status
          2 | status q --unknown-option
          2 | add q new --after soon
          2 | redrive q -y
          2 | import q missing-file
          3 | status missing
          3 | show q missing
          3 | redrive q missing -y
          4 | redrive q --all
          4 | purge q --all
          4 | remove q series
          4 | delete q
          4 | move q copy
          5 | move q-held copy --timeout 0 -y
          """)
  void aCommandKeepsItsExitCodeItsJsonAndItsEffect(int code, String command) throws Exception {
    String[] args = ("--json " + command).split(" ");
    Tool typing = tool.typing(command.startsWith("import") ? releasedExport : "no\n");
    Instant start = Instant.now().minusSeconds(1);

    restore();
    Tool.Outcome before = released.runLike(typing, args);
    JsonObject expected = resultOf(before);
    restore();
    Tool.Outcome after = typing.run(args);
    JsonObject actual = resultOf(after);

    assertThat(before.code()).as("the release: %s", before.err()).isEqualTo(code);
    assertThat(after.code()).as(after.err()).isEqualTo(code);
    assertThat(fieldsOf(actual, start)).containsAllEntriesOf(fieldsOf(expected, start));
  }

  private static void assertKeepsOptions(String... args) throws Exception {
    List<String> options = matches(OPTION, released.runLike(tool, args).out());
    assertThat(options).contains("--url=", "-y", "--yes");
    assertThat(matches(OPTION, tool.out(args))).as(args[0]).containsAll(options);
  }

  private static List<String> matches(Pattern pattern, String help) {
    return pattern.matcher(help).results().map(MatchResult::group).map(String::strip).toList();
  }

  private static void restore() {
    try (Jedis admin = server.admin()) {
      admin.flushAll();
      DUMPS.forEach((key, dump) -> admin.restore(key, 0, dump));
    }
  }

  /** What a command printed, and what the released tool then finds on the server. */
  private static JsonObject resultOf(Tool.Outcome outcome) throws Exception {
    JsonObject result = new JsonObject();
    result.add("output", linesOf(outcome));
    result.add("queues", inspect("queues", "--json"));
    for (String queue : List.of("q", "q-held", "copy")) {
      result.add(queue, inspect("export", queue));
    }
    return result;
  }

  private static JsonArray inspect(String... args) throws Exception {
    Tool.Outcome outcome = released.runLike(tool, args);
    assertThat(outcome.code()).as(outcome.err()).isIn(0, 3);
    return linesOf(outcome);
  }

  /** The lines of an export have no promised order. */
  private static JsonArray linesOf(Tool.Outcome outcome) {
    JsonArray lines = new JsonArray();
    String out = outcome.out();
    (out.startsWith("{\"type\"") ? out.lines() : Stream.of(out))
        .filter(text -> !text.isBlank())
        .map(text -> JsonParser.parseString(text).getAsJsonObject())
        .sorted(comparing(line -> line.get("id") + " " + line.get("type")))
        .forEach(lines::add);
    return lines;
  }

  private static Map<String, String> fieldsOf(JsonObject result, Instant start) {
    Map<String, String> fields = new TreeMap<>();
    collect("", result, start, fields);
    return fields;
  }

  /** Puts each value under its path, so that a further field of an object changes no entry. */
  private static void collect(
      String path, JsonElement value, Instant start, Map<String, String> fields) {
    if (value instanceof JsonObject object) {
      object.asMap().forEach((name, field) -> collect(path + "." + name, field, start, fields));
    } else if (value instanceof JsonArray array) {
      fields.put(path, "a list of " + array.size());
      for (int i = 0; i < array.size(); i++) {
        collect(path + "[" + i + "]", array.get(i), start, fields);
      }
    } else if (UNSTEADY.contains(path.substring(path.lastIndexOf('.') + 1))) {
      fields.put(path, value.getAsJsonPrimitive().isNumber() ? "a number" : "a text");
    } else {
      fields.put(path, path.endsWith(".dueAt") ? timeOf(value, start) : value.toString());
    }
  }

  /** A time that a command took from the clock counts to the nearest ten minutes. */
  private static String timeOf(JsonElement value, Instant start) {
    long seconds = Instant.parse(value.getAsString()).getEpochSecond() - start.getEpochSecond();
    return seconds >= 0 && seconds < 2 * 3600
        ? "in " + 10 * Math.round(seconds / 600.0) + " minutes"
        : value.toString();
  }
}
