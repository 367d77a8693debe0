package io.github.delayqueue.cli;

import static io.github.delayqueue.cli.Tool.column;
import static io.github.delayqueue.cli.Tool.values;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.RetryPolicy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupToolTest extends ToolCase {
  private final String copy = name + "-copy";

  private DelayQueue.Builder grouped() {
    return sharded().groupBy(':');
  }

  private DelayQueue copy(int shards, char separator) {
    return open(DelayQueue.builder(redis(), copy).shards(shards).groupBy(separator).delay(NOW));
  }

  private static List<String> tasks(int groups, int each) {
    return IntStream.range(0, groups * each).mapToObj(i -> "g" + i % groups + ":" + i).toList();
  }

  private static List<String> finishAll(DelayQueue queue) throws InterruptedException {
    List<String> ids = new ArrayList<>();
    for (Optional<Lease> next = queue.claim(NOW); next.isPresent(); next = queue.claim(NOW)) {
      ids.add(only(next.get().batch()).id());
      next.get().ack();
    }
    return ids;
  }

  private List<String> reasons() {
    return column(tool().json("status", name), "reasons", "code");
  }

  private List<String> groupKeys() {
    return lastingKeys().stream()
        .filter(key -> key.contains("group_") && !key.contains(copy))
        .toList();
  }

  @Test
  void groupsListsThoseWithTheMostDueIdsFirst() throws Exception {
    DelayQueue queue = open(grouped().maxInFlightPerGroup(1));
    queue.addBatch(List.of("big:1", "big:2", "big:3", "big:4", "held"));
    claim(queue);
    claim(queue);
    queue.addBatch(List.of("b\u001b:1", ":no-name"));
    queue.add("b\u001b:2", Instant.ofEpochMilli(-5));
    queue.addBatch(List.of("big:5", "idle:1"), LATER);

    JsonObject json = tool().json("groups", name);
    assertThat(column(json, "groups", "group"))
        .containsExactly("big", "b\u001b", "", "held", "idle");
    assertThat(column(json, "groups", "due")).containsExactly("3", "2", "1", "0", "0");
    assertThat(column(json, "groups", "later")).containsExactly("1", "0", "0", "0", "1");
    assertThat(column(json, "groups", "inFlight")).containsExactly("1", "0", "0", "1", "0");
    assertThat(json.toString()).containsOnlyOnce("heldBackBy");
    Tool.Outcome text = tool().run("groups", name, "--limit", "2");
    assertThat(text.out())
        .containsPattern("big +3 +1 +1 +maxInFlightPerGroup")
        .doesNotContain("\u001b")
        .hasLineCount(3);
    assertThat(text.err()).contains("3 groups");
    assertThat(values(tool().json("status", name), "kind", "groupBy"))
        .containsExactly("groups", ":");
  }

  @Test
  void groupsCountsEachOfManyGroupsOnce() {
    DelayQueue queue = open(grouped());
    queue.addBatch(tasks(2000, 1));
    queue.addBatch(List.of("g999:a", "g999:b", "g1:a"));

    JsonObject json = tool().json("groups", name, "--limit", "3");
    assertThat(values(json, "total")).containsExactly("2000");
    assertThat(column(json, "groups", "group")).containsExactly("g999", "g1", "g0");
  }

  @Test
  void listGivesAllPendingIdsOfOneGroupByDueTime() throws Exception {
    DelayQueue queue = open(realTime().groupBy(':'));
    queue.add("acme:held");
    claim(queue);
    queue.add("acme:held", Instant.ofEpochMilli(2));
    assertThat(queue.claim(NOW)).as("this parks the follow-up").isEmpty();
    queue.addBatch(tasks(3, 400));
    queue.add("acme:last", LATER);
    queue.add("acme", Instant.ofEpochMilli(1));
    queue.add("acme2:other");

    JsonObject json = tool().json("list", name, "--group", "acme");
    assertThat(column(json, "ids", "id")).containsExactly("acme", "acme:held", "acme:last");
    json = tool().json("list", name, "--group", "g1", "--limit", "250");
    assertThat(values(json, "total")).containsExactly("400");
    assertThat(column(json, "ids", "id"))
        .hasSize(250)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.startsWith("g1:"));
    assertThat(tool().out("list", name, "--group", "none")).contains("No id of that group");
    tool().run("list", name, "--group", "acme:").failsWith(2, "cannot be one");
  }

  @Test
  void lettersAreListedRedrivenAndPurgedByGroup() throws Exception {
    DelayQueue queue = open(grouped().retry(RetryPolicy.defaults().withMaxAttempts(1)));
    for (String id : List.of("a:1", "a:2", "a", "ab:1", "b:1")) {
      kill(queue, Item.of(id), id.equals("a:2") ? "timeout" : "refused");
    }

    assertThat(column(tool().json("dead", name, "--group", "a"), "letters", "id"))
        .containsExactlyInAnyOrder("a", "a:2", "a:1");
    assertThat(values(tool().json("show", name, "ab:1"), "state")).containsExactly("dead");
    tool().out("purge", name, "--group", "a", "--error", "timeout", "-y");
    tool().out("redrive", name, "--group", "a", "-y");
    tool().out("redrive", name, "b:1", "-y");
    assertThat(column(tool().json("groups", name), "groups", "due")).containsExactly("2", "1");
    assertThat(finishAll(queue)).containsExactlyInAnyOrder("a", "a:1", "b:1");
    assertThat(column(tool().json("dead", name), "letters", "id")).containsExactly("ab:1");
    tool().run("purge", name, "--group", "a", "-y").failsWith(3, "No dead letter");
    tool().run("purge", name, "--group", "ab", "--all", "-y").failsWith(2, "--group");
  }

  @Test
  void aQueueWithoutGroupsRefusesToSelectOne() {
    open(realTime()).add("a:1");
    tool().run("groups", name).failsWith(2, "no groups");
    for (String command : List.of("list", "dead", "redrive", "purge")) {
      tool().run(command, name, "--group", "a", "-y").failsWith(2, "no groups");
    }
  }

  @Test
  void addRunAndRemoveKeepTheIndexRight() throws Exception {
    DelayQueue queue = open(grouped());
    queue.resume();
    tool().out("add", name, "a:1", "a:2", "b:1", "--after", "1h");
    tool().out("run", name, "a:2");
    tool().out("remove", name, "a:1", "b:1", "-y");
    assertThat(column(tool().json("groups", name), "groups", "later")).containsExactly("0");
    assertThat(finishAll(queue)).containsExactly("a:2");
    assertThat(groupKeys()).isEmpty();
  }

  @Test
  void aMoveTurnsAnOrdinaryQueueIntoAGroupedOne() throws Exception {
    open(realTime()).addBatch(tasks(5, 4));
    tool().run("move", name, copy, "--group-by", "::", "-y").failsWith(2, "one character");
    tool().out("move", name, copy, "--group-by", ":", "--shards", "3", "-y");

    assertThat(column(tool().json("groups", copy), "groups", "due")).hasSize(5).containsOnly("4");
    DelayQueue moved = copy(3, ':');
    assertThat(moved.latest(tasks(5, 4))).hasSize(20);
    assertThat(finishAll(moved)).containsExactlyInAnyOrderElementsOf(tasks(5, 4));
    tool().run("move", name, copy, "--group-by", "/", "-y").failsWith(2, "is already");
  }

  @Test
  void aMoveKeepsTheGroupsAndLeavesNoGroupKey() throws Exception {
    DelayQueue queue = open(grouped());
    DelayQueue past = anHourAgo(grouped());
    past.add("a:waits");
    Lease lease = claim(past);
    past.add("a:waits", LATER);
    lease.release();
    past.add("b:expires");
    claim(past);
    queue.addBatch(tasks(4, 2));

    tool().out("move", name, copy, "--shards", "2", "-y");
    assertThat(groupKeys()).isEmpty();
    assertThat(column(tool().json("groups", copy), "groups", "due"))
        .containsExactly("2", "2", "2", "2", "1", "1");
    DelayQueue moved = copy(2, ':');
    assertThat(finishAll(moved)).hasSize(10).contains("a:waits", "b:expires");
    assertThat(moved.size()).isOne();
  }

  @Test
  void aLateReportThatAMoveDropsLeavesTheIndex() throws Exception {
    DelayQueue queue = open(grouped().rememberVersions(HOUR));
    queue.add(Item.of("a:1").withVersion(5));
    finishAll(queue);
    DelayQueue moved = copy(1, ':');
    moved.add(Item.of("a:1").withVersion(4));

    tool().out("move", name, copy, "-y");
    assertThat(moved.size()).isZero();
    assertThat(lastingKeys()).noneMatch(key -> key.contains("group_"));
  }

  @Test
  void anImportCreatesTheGroupsOfItsFileOrOfItsOption() throws Exception {
    open(grouped()).addBatch(List.of("a:x/1", "a:x/2", "a:y/1"));
    Tool typing = tool().typing(tool().out("export", name));
    assertThat(typing.input())
        .startsWith("{\"type\":\"queue\",\"kind\":\"groups\",\"groupBy\":\":\"}\n");

    typing.out("import", copy, "-", "--shards", "2");
    typing.out("import", copy, "-");
    assertThat(column(tool().json("groups", copy), "groups", "due")).containsExactly("3");
    assertThat(finishAll(copy(2, ':'))).hasSize(3);

    tool().out("delete", copy, "-y");
    typing.out("import", copy, "-", "--group-by", "/");
    tool().typing("{\"id\":\"z/1\",\"dueAt\":1}").out("import", copy, "-");
    assertThat(column(tool().json("groups", copy), "groups", "group"))
        .containsExactly("a:x", "a:y", "z");
    typing.run("import", copy, "-").failsWith(2, "line 1", "cannot go into");
  }

  @Test
  void anIdThatIsNotTextNeverEntersAGroupedQueue() {
    Tool typing = tool().typing("{\"idBase64\":\"Yf9i\",\"dueAt\":1}");
    typing.run("import", copy, "-", "--group-by", ":").failsWith(2, "line 1", "UTF-8");
    typing.out("import", name, "-");
    tool().run("move", name, copy, "--group-by", ":", "-y").failsWith(1, "UTF-8");
    assertThat(open(realTime()).size()).isOne();
    assertThat(copy(1, ':').size()).isZero();
  }

  @Test
  void statusNamesTheLimitOnlyWhileItHoldsEveryDueId() throws Exception {
    DelayQueue past = anHourAgo(grouped().maxInFlightPerGroup(1).leaseTime(HOUR.multipliedBy(2)));
    past.addBatch(List.of("a:1", "a:2"));
    Lease lease = claim(past);

    assertThat(column(tool().json("status", name, "--stuck-after", "2h"), "reasons", "code"))
        .containsExactly("group-limited");
    assertThat(reasons()).containsExactly("group-limited", "stuck");
    lease.ack();
    assertThat(reasons()).containsExactly("no-consumer");
  }

  @Test
  void aSlotOfADeadHolderIsAMissingConsumer() throws Exception {
    DelayQueue past = anHourAgo(grouped().maxInFlightPerGroup(1));
    past.addBatch(List.of("a:1", "a:2"));
    claim(past);
    assertThat(reasons()).containsExactly("no-consumer");
  }

  @Test
  void statusAndGroupsNameTheRateOfAGroup() throws Exception {
    // A claim in the future keeps the group's bucket empty, however slowly the test runs.
    InstantSource ahead = InstantSource.offset(InstantSource.system(), HOUR);
    DelayQueue queue = open(grouped().rateLimitPerGroup(1).clock(ahead));
    queue.addBatch(List.of("a:1", "a:2"), Instant.EPOCH);
    claim(queue).ack();

    assertThat(reasons()).containsExactly("group-limited");
    assertThat(column(tool().json("groups", name), "groups", "heldBackBy"))
        .containsExactly("rateLimitPerGroup");
  }
}
