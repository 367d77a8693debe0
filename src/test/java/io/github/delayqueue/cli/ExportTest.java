package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Export, and the import of what it wrote or of what a person wrote. */
class ExportTest extends ToolCase {
  private static final String A =
      "{\"id\":\"a\",\"dueAt\":\"2130-01-01T00:00:00Z\",\"payload\":\"车\"}";
  private static final String B = "{\"id\":\"b\",\"dueAt\":\"2130-01-01T00:00:00Z\"}";

  @Test
  void anImportedExportExportsTheSame() throws Exception {
    DelayQueue queue = open(sharded());
    kill(queue, item("dead", "one").withVersion(7), "first");
    kill(queue, item("dead", ""), "second");
    queue.add(item("waiting", "attempt"));
    Lease failing = claim(queue);
    queue.add(item("waiting", "follow-up").at(LATER));
    failing.retry(HOUR);
    queue.add(item("retried", "again").withVersion(Long.MAX_VALUE));
    claim(queue).retry(HOUR);
    queue.add(Item.of("binary").withPayload(new byte[] {0, -1}).at(LATER));
    queue.add(item("empty", "").at(LATER));
    queue.addBatch(anyIds(1500), LATER);
    String export = tool().out("export", name);

    String copy = name + "-copy";
    assertThat(tool().typing(export).out("import", copy, "-", "--shards", "5"))
        .contains("1,504 ids and 2 dead letters");
    assertThat(tool().out("export", copy).lines().sorted())
        .containsExactlyElementsOf(export.lines().sorted().toList());
    tool().typing(export).out("import", copy, "-");
    assertThat(tool().out("export", copy).lines().sorted())
        .containsExactlyElementsOf(export.lines().sorted().toList());

    DelayQueue imported = open(DelayQueue.builder(redis(), copy).shards(5).clock(testTime));
    assertThat(imported.find("retried"))
        .usingRecursiveComparison()
        .isEqualTo(queue.find("retried"));
    assertThat(imported.find("binary").orElseThrow().payload()).containsExactly(0, -1);
    assertThat(imported.find("empty").orElseThrow().hasPayload()).isTrue();
    assertThat(imported.deadLetters().list(0, 9))
        .extracting(DeadLetter::text, DeadLetter::lastError, DeadLetter::diedAt)
        .containsExactlyInAnyOrderElementsOf(
            queue.deadLetters().list(0, 9).stream()
                .map(one -> tuple(one.text(), one.lastError(), one.diedAt()))
                .toList());
    clock.set(LATER.minusMillis(1).toEpochMilli());
    assertThat(drain(imported))
        .extracting(Message::text, Message::attempt)
        .containsExactlyInAnyOrder(tuple("attempt", 2), tuple("again", 2));
  }

  @Test
  void infiniteScoresOfABareZaddSurviveAnExport() {
    redis().zadd(name, Double.NEGATIVE_INFINITY, "always");
    redis().zadd(name, Double.POSITIVE_INFINITY, "never");
    String export = tool().out("export", name);
    tool().typing(export).out("import", name + "-copy", "-");
    assertThat(tool().out("export", name + "-copy")).hasLineCount(2).isEqualTo(export);
  }

  @Test
  void anIdInFlightIsExportedAsPending() throws Exception {
    DelayQueue queue = open(sharded());
    queue.addAll(List.of(item("held", "x").withVersion(2), item("removed", "y")));
    while (queue.size() > 0) {
      claim(queue);
    }
    queue.remove("removed");
    tool().typing(tool().out("export", name)).out("import", name + "2", "-");
    assertThat(drain(open(DelayQueue.builder(redis(), name + "2"))))
        .extracting(Message::id, Message::text, Message::version, Message::attempt)
        .containsExactly(tuple("held", "x", OptionalLong.of(2), 1));
  }

  static Stream<String> spellings() {
    return Stream.of(
        A + "\n" + B,
        "\uFEFF" + A + "\r\n" + B + "\r\n",
        "\n \t\n  " + A + "  \r\n\r\n\uFEFF" + B + "\n\n",
        A + "\r" + B + "\r",
        A.replace("T00:00:00Z", " 08:00:00 +0800")
            + "\n"
            + B.replace("\"2130-01-01T00:00:00Z\"", "" + LATER.toEpochMilli()),
        A.replace("车", "\\u8f66")
            + "\n"
            + B.replace("}", ", \"payload\": null, \"attempts\": 0.0}"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aFileIsReadAsPeopleSaveIt(String text, @TempDir Path folder) throws IOException {
    tool().out("import", name, Files.writeString(folder.resolve("ids.jsonl"), text).toString());
    assertThat(open(realTime()).list(9).messages())
        .extracting(Message::id, Message::hasPayload, Message::text, Message::dueAt)
        .containsExactly(tuple("a", true, "车", LATER), tuple("b", false, "", LATER));
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("{\"id\":\"c\"", "ends too soon"),
        Arguments.of("[" + B + "]", "begins with {"),
        Arguments.of(B + ",", "not valid JSON"),
        Arguments.of(B + B, "not valid JSON"),
        Arguments.of("{\"id\":\"c\"}", "\"dueAt\" is missing"),
        Arguments.of(B.replace("dueAt", "due_at"), "rename \"due_at\""),
        Arguments.of(B.replace("Z", ""), "with a zone"),
        Arguments.of(B.replace("Z", "T".repeat(1 << 20)), "not a time"),
        Arguments.of(B.replace("2130-01-01T00:00:00Z", "1893456000"), "epoch seconds"),
        Arguments.of(B.replace("\"b\"", "\"\""), "empty"),
        Arguments.of(B.replace("\"b\"", "\"\\ud800\""), "id"),
        Arguments.of(B.replace("}", ",\"paylod\":\"x\"}"), "\"paylod\" is unknown"),
        Arguments.of(B.replace("}", ",\"id\":\"c\"}"), "appears twice"),
        Arguments.of(B.replace("}", ",\"payload\":{\"x\":1}}"), "must be text"),
        Arguments.of(B.replace("}", ",\"version\":1.7e18}"), "whole number"),
        Arguments.of(B.replace("}", ",\"attempts\":-1}"), "whole number"),
        Arguments.of(B.replace("}", ",\"payloadBase64\":\"?\"}"), "payloadBase64"),
        Arguments.of(B.replace("}", ",\"type\":\"done\"}"), "type must be"),
        Arguments.of("{\"a\":".repeat(20_000), "JSON"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aBadLineIsNamedAndNothingIsWritten(String line, String cause) {
    tool()
        .typing(A + "\n\n" + line + "\n")
        .run("import", name, "-")
        .failsWith(2, "line 3", cause, "Nothing was imported");
    assertThat(redis().keys("*" + name + "*")).isEmpty();
  }

  @Test
  void standardInputIsReadOnlyToItsFirstWrongLine() {
    ByteArrayInputStream input =
        new ByteArrayInputStream("y\n".repeat(1 << 20).getBytes(StandardCharsets.UTF_8));
    OutputStream nowhere = OutputStream.nullOutputStream();
    Terminal terminal = new Terminal(input, nowhere, nowhere);
    assertThat(Main.run(new String[] {"import", name, "-"}, terminal, tool().environment()))
        .isEqualTo(2);
    assertThat(input.available()).isGreaterThan(1 << 20);
  }

  @Test
  void aFileThatIsNotUtf8OrNotThereIsRefused(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("ids.jsonl");
    tool().run("import", name, file.toString()).failsWith(2, "no such file");
    tool().run("import", name, folder.toString()).failsWith(2, "directory");
    Files.writeString(file, B, StandardCharsets.UTF_16);
    tool().run("import", name, file.toString()).failsWith(2, "line 1", "save the file as UTF-8");
    Files.writeString(file, B + "\n" + A.replace("车", "é"), StandardCharsets.ISO_8859_1);
    tool().run("import", name, file.toString()).failsWith(2, "line 2", "save the file as UTF-8");
  }

  @Test
  void anotherShardCountIsRefused() {
    open(sharded()).resume();
    tool().typing(A).run("import", name, "-", "--shards", "2").failsWith(2, "already has 3 shards");
    tool().typing(A).run("import", name + "2", "-", "--shards", "0").failsWith(2, "--shards");
  }
}
