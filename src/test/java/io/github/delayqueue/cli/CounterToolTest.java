package io.github.delayqueue.cli;

import static io.github.delayqueue.cli.Tool.column;
import static io.github.delayqueue.cli.Tool.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterToolTest extends ToolCase {
  private static final String HEAD = "{\"type\":\"queue\",\"kind\":\"counters\"}\n";
  private static final String ODD_NAME = "a\u001b[2J\"=é";

  private final String copy = name + "-copy";

  private DelayQueue counters() {
    return open(realTime().counters().retry(RetryPolicy.defaults().withMaxAttempts(1)));
  }

  private DelayQueue copy(int shards) {
    return open(DelayQueue.builder(redis(), copy).counters().shards(shards).delay(NOW));
  }

  private static Item views(String id, long count) {
    return Item.of(id).increment("views", count);
  }

  private static String line(String id, String more) {
    return "{\"id\":\"%s\",\"dueAt\":1000,\"increments\":{\"views\":1}%s}\n".formatted(id, more);
  }

  private static Message finishOne(DelayQueue queue) throws InterruptedException {
    Lease lease = claim(queue);
    assertThat(lease.ack()).isTrue();
    return only(lease.batch());
  }

  @Test
  void showListAndDeadPrintIncrementsAsText() throws Exception {
    DelayQueue queue = counters();
    kill(queue, views("a", 7).withPayload("old"), "bad row");
    queue.add(views("a", 2));
    long sequence = only(claim(queue).batch()).sequence();
    queue.add(Item.of("a").increment(ODD_NAME, -(1L << 53)).withPayload("new"));

    JsonObject shown = tool().json("show", name, "a");
    assertThat(shown.getAsJsonObject("inFlight").get("increments")).hasToString("{\"views\":2}");
    assertThat(shown.getAsJsonObject("inFlight").get("sequence").getAsLong()).isEqualTo(sequence);
    assertThat(shown.getAsJsonObject("pending").has("sequence")).isFalse();
    JsonObject listed = tool().json("list", name).getAsJsonArray("ids").get(0).getAsJsonObject();
    assertThat(listed.getAsJsonObject("increments").get(ODD_NAME).getAsLong())
        .isEqualTo(-(1L << 53));
    assertThat(values(listed, "payload")).containsExactly("new");
    assertThat(tool().out("dead", name, "--json"))
        .contains("\"increments\":{\"views\":7}")
        .doesNotContain("payload");

    assertThat(tool().out("show", name, "a"))
        .contains("\"views\"=2", "\"views\"=7", "=-9007199254740992", "" + sequence, "old", "new")
        .doesNotContain("\u001b");
    assertThat(tool().out("list", name))
        .contains("INCREMENTS", "=-9007199254740992")
        .doesNotContain("\u001b");
    assertThat(tool().out("dead", name)).contains("INCREMENTS", "\"views\"=7", "bad row");
    assertThat(values(tool().json("status", name), "kind")).containsExactly("counters");
    assertThat(tool().out("status", name)).contains("a counter queue");
  }

  @Test
  void aListSaysThatItLeavesOutFrozenAttempts() throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 2));
    claim(queue).release();
    queue.add(views("b", 1));

    Tool.Outcome outcome = tool().run("list", name, "--json");
    assertThat(column(outcome.json(), "ids", "id")).containsExactly("b");
    assertThat(values(outcome.json(), "total")).containsExactly("1");
    assertThat(outcome.err()).contains("1 frozen attempt");
  }

  @Test
  void addRedriveRunAndRemoveWorkOnIncrements() throws Exception {
    DelayQueue queue = counters();
    kill(queue, views("a", 7), "bad row");
    tool()
        .out(
            "add",
            name,
            "a",
            "b",
            "--after",
            "1h",
            "--increment",
            "views=-2",
            "--increment",
            "x=y=+3");
    tool().out("redrive", name, "--all", "-y");
    assertThat(finishOne(queue).increments()).isEqualTo(Map.of("views", 5L, "x=y", 3L));
    tool().out("run", name, "b");
    assertThat(queue.stats().due()).isOne();
    tool().out("remove", name, "b", "-y");

    tool().run("add", name, "a", "--increment", "views").failsWith(2, "views=3");
    tool().run("add", name, "a", "--version", "1").failsWith(2, "counter queue");
    tool().run("groups", name).failsWith(2, "counter queue");
    assertThat(queue.size()).isZero();
    tool().out("delete", name, "-y");
    assertThat(lastingKeys()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void anImportKeepsWhatIsFrozenApartWithItsSequence(boolean isHeld, boolean hasFollowUp)
      throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 2).withPayload(new byte[] {-1, 0}));
    Lease lease = claim(queue);
    long sequence = only(lease.batch()).sequence();
    if (hasFollowUp) {
      queue.add(views("a", 5).increment(ODD_NAME, 1L << 53));
    }
    if (!isHeld) {
      lease.release();
    }

    String export = tool().out("export", name);
    assertThat(export).startsWith(HEAD);
    tool().typing(export).out("import", copy, "-", "--shards", "3");
    assertThat(tool().out("export", copy)).isEqualTo(export);

    DelayQueue restored = copy(3);
    Message frozen = finishOne(restored);
    assertThat(frozen.increments()).isEqualTo(Map.of("views", 2L));
    assertThat(frozen.sequence()).isEqualTo(sequence);
    assertThat(frozen.payload()).containsExactly(-1, 0);
    if (hasFollowUp) {
      Message followUp = finishOne(restored);
      assertThat(followUp.increments()).isEqualTo(Map.of("views", 5L, ODD_NAME, 1L << 53));
      assertThat(followUp.sequence()).isGreaterThan(sequence);
    }
    assertThat(restored.claim(NOW)).isEmpty();
  }

  @Test
  void anIdWithoutIncrementsSurvivesAnExportAndAnImport() {
    counters().add("a");
    String export = tool().out("export", name);
    assertThat(export).contains("\"increments\":{}");
    tool().typing(export).out("import", copy, "-");
    assertThat(tool().out("export", copy)).isEqualTo(export);
  }

  @Test
  void aLetterKeepsItsIncrementsAndItsSequence() throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 7).withPayload("text"));
    Lease lease = claim(queue);
    lease.fail(new IllegalStateException("bad row"));
    String export = tool().out("export", name);
    assertThat(export).contains("\"sequence\":" + only(lease.batch()).sequence());

    tool().typing(export).out("import", copy, "-");
    assertThat(tool().out("export", copy)).isEqualTo(export);
    tool().out("redrive", copy, "a", "-y");
    Message again = finishOne(copy(1));
    assertThat(again.increments()).isEqualTo(Map.of("views", 7L));
    assertThat(new String(again.payload(), UTF_8)).isEqualTo("text");
  }

  @ParameterizedTest
  @CsvSource({"pending, dueAt", "dead, diedAt"})
  void laterSequencesAreHigherThanOneFromAClockThatWasAhead(String type, String time)
      throws Exception {
    long ahead = LATER.toEpochMilli() * 1000;
    String file =
        "{\"type\":\"%s\",\"id\":\"a\",\"%s\":%d,\"increments\":{},\"sequence\":%d}"
            .formatted(type, time, LATER.toEpochMilli(), ahead);
    tool().typing(HEAD + file).out("import", copy, "-");

    DelayQueue restored = copy(1);
    restored.add(views("b", 1));
    assertThat(finishOne(restored).sequence()).isGreaterThan(ahead);
  }

  @ParameterizedTest
  @CsvSource({"pending", "held", "frozen", "dead"})
  void aQueueThatIsNotEmptyRefusesAnImport(String state) throws Exception {
    DelayQueue queue = counters();
    queue.add(views("a", 1));
    switch (state) {
      case "held" -> claim(queue);
      case "frozen" -> claim(queue).release();
      case "dead" -> claim(queue).fail(new IllegalStateException());
      default -> {}
    }
    String before = tool().out("export", name);

    tool().typing(HEAD + line("b", "")).run("import", name, "-").failsWith(2, "must be empty");
    assertThat(tool().out("export", name)).isEqualTo(before);
    assertThat(queue.stats().isPaused()).isFalse();
  }

  @Test
  void aFileIsNotImportedAgainAfterWorkersHaveCountedIt() throws Exception {
    tool().typing(HEAD + line("a", "")).out("import", copy, "-");
    DelayQueue restored = copy(1);
    finishOne(restored);

    tool()
        .typing(HEAD + line("a", "").replace("\n", "\r\n"))
        .run("import", copy, "-")
        .failsWith(2, "already");
    assertThat(restored.size()).isZero();
    restored.pause();
    tool().typing(HEAD + line("b", "")).out("import", copy, "-");
    assertThat(restored.size()).isOne();
    assertThat(restored.stats().isPaused()).isTrue();
  }

  @Test
  void anImportThatWasCutOffHandsOutNothingAndIsRepeatedOnlyAfterADelete() throws Exception {
    Tool typing =
        tool()
            .typing(
                HEAD
                    + line("a", "")
                    + "{\"type\":\"dead\",\"id\":\"b\",\"diedAt\":1,\"increments\":{}}");
    // The letters are written after the ids, and fail on this key.
    String letters = new Keys(copy).name(Key.LETTERS);
    redis().set(letters, "in the way");
    typing.run("import", copy, "-").failsWith(1, "not complete", "delete it");
    redis().del(letters);
    DelayQueue restored = copy(1);
    assertThat(restored.size()).isOne();
    assertThat(restored.claim(NOW)).isEmpty();

    typing.run("import", copy, "-").failsWith(2, "cut off");
    restored.clear();
    typing.run("import", copy, "-").failsWith(2, "cut off");
    tool().out("delete", copy, "-y");
    typing.out("import", copy, "-");
    assertThat(finishOne(restored).increments()).isEqualTo(Map.of("views", 1L));
    assertThat(restored.stats().dead()).isOne();
  }

  @Test
  void aWrongFileIsRefusedBeforeTheQueueIsCreated() {
    String attempt = ",\"earlier\":{\"dueAt\":1,\"increments\":{}}";
    Map.of(
            HEAD + line("a", "") + line("a", ",\"sequence\":5"),
            "line 3: the id \"a\" is in the file twice",
            HEAD + line("a", ",\"version\":1"),
            "cannot have a version",
            HEAD + line("a", ",\"recurs\":true"),
            "cannot have a series",
            HEAD + line("a", ",\"sequence\":0"),
            "sequence must be a whole number from 1",
            HEAD + line("a", attempt),
            "needs a sequence",
            HEAD + line("a", "").replace(":1}", ":9007199254740993}"),
            "views must be a whole number",
            HEAD + "{\"id\":\"a\",\"dueAt\":1}",
            "\"increments\" is missing",
            "{\"id\":\"a\",\"dueAt\":1}\n" + HEAD,
            "the lines before it",
            HEAD.replace("counters", "streams"),
            "kind must be",
            line("a", ""),
            "must begin with the line " + HEAD.strip())
        .forEach((file, cause) -> tool().typing(file).run("import", name, "-").failsWith(2, cause));
    assertThat(redis().keys("*" + name + "*")).isEmpty();
  }

  @Test
  void countersMixWithNoOtherKind() {
    counters().resume();
    tool().typing("{\"id\":\"a\",\"dueAt\":1}").out("import", copy, "-");
    String before = tool().out("export", copy);

    tool()
        .typing(before)
        .run("import", name, "-")
        .failsWith(2, "an ordinary queue", "a counter queue");
    tool()
        .typing(HEAD)
        .run("import", copy, "-")
        .failsWith(2, "an ordinary queue", "a counter queue");
    tool()
        .typing(HEAD)
        .run("import", name + "-new", "-", "--group-by", ":")
        .failsWith(2, "grouped");
    for (List<String> pair :
        List.of(List.of(name, copy), List.of(copy, name), List.of(name, name + "-new"))) {
      tool().run("move", pair.get(0), pair.get(1), "-y").failsWith(2, "counter queue");
    }
    tool().run("add", copy, "a", "--increment", "views=1").failsWith(2, "increments");

    assertThat(tool().out("export", copy)).isEqualTo(before);
    assertThat(tool().out("export", name)).isEqualTo(HEAD);
    assertThat(values(tool().json("status", copy), "kind", "paused"))
        .containsExactly("ordinary", "false");
    assertThat(redis().keys("*" + name + "-new*")).isEmpty();
  }
}
