package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the pages show and do, without a browser. */
class PagesTest extends DashboardCase {
  /** The links that begin so, from all pages of a list. */
  private List<String> acrossPages(String first, String next, String start) {
    List<String> links = new ArrayList<>();
    for (List<String> page = List.of(first); !page.isEmpty(); ) {
      Answer answer = get(page.get(0));
      links.addAll(answer.links(start));
      page = answer.links(next);
    }
    return links;
  }

  @Test
  void pagesOfPendingIdsHaveEachIdOnceInOrderAcrossShards() {
    DelayQueue queue = open(realTime().shards(3));
    List<String> ids = anyIds(120);
    IntStream.range(0, 120).forEach(i -> queue.add(ids.get(i), LATER.plusSeconds(i / 70)));
    start();
    assertThat(acrossPages(at("pending"), at("pending") + "&after", "id?"))
        .isEqualTo(ids.stream().map(id -> at("id") + "&id=" + id).toList());
  }

  @Test
  void pagesOfLettersHaveEachLetterOnce() throws Exception {
    killAll(open(realTime().shards(2)), anyIds(120), "bad");
    start();
    assertThat(acrossPages(at("letters"), at("letters") + "&before", "id?"))
        .hasSize(120)
        .doesNotHaveDuplicates();
  }

  @Test
  void pagesOfQueuesHaveEachQueueOnceAndABrokenOneHidesNoOther() {
    anyIds(60).forEach(one -> open(DelayQueue.builder(redis(), one)).add("a"));
    redis().hset("{any1000003}:meta", "stamp", "format=9 shards=1 name=any1000003");
    start();
    assertThat(acrossPages("./", "./?after", "queue?"))
        .isEqualTo(anyIds(60).stream().map(one -> "queue?queue=" + one).toList());
    assertThat(get("./").body()).contains("Unreadable", "Use a newer one");
    assertThat(get("./?find=ANY100005").links("queue?")).hasSize(10);
  }

  @Test
  void anyBytesSurviveALink() {
    Random random = new Random(25);
    for (int i = 0; i < 1000; i++) {
      byte[] id = new byte[1 + random.nextInt(20)];
      random.nextBytes(id);
      String query = Url.of("id", name).withBytes("id", id).query();
      assertThat(query).matches("[\\w%+*.=&-]+");
      assertThat(Url.parse("id", query).id()).isEqualTo(id);
      assertThat(Texts.of(id)).doesNotContainPattern("\\p{Cntrl}");
    }
  }

  @Test
  void anIdThatIsNotUtf8CanBeShownRunAndRemoved() throws Exception {
    byte[] id = {'a', (byte) 0xff, 0, (byte) 0xc3};
    open(realTime()).add("other", LATER.plusSeconds(1));
    redis().zadd(name.getBytes(UTF_8), (double) LATER.toEpochMilli(), id);
    start("--allow-changes");
    Answer page = get(get(at("pending")).links("id?").get(0));
    assertThat(page.body()).contains("a\\xff\\u0000\\xc3");
    List<String> questions = page.links(at("confirm") + "&id");
    agree(questions.get(0));
    assertThat(redis().zscore(name.getBytes(UTF_8), id)).isLessThan((double) LATER.toEpochMilli());
    assertThat(agree(questions.get(1)).body()).contains("Removed the id.");
    assertThat(redis().zrange(name, 0, -1)).containsExactly("other");
  }

  @Test
  void theHostOfAWorkerStaysText() {
    DelayQueue queue = open(realTime());
    queue.add("a", LATER);
    queue.worker(batch -> {}).start();
    String key = companion("reported_workers");
    String report =
        eventually().until(() -> redis().hvals(key), reports -> !reports.isEmpty()).get(0);
    redis().hset(key, "other", report.replace("@", "@<b>\u202e"));
    start();
    assertThat(get(at("queue")).body()).contains("&lt;b&gt;\\u202e").doesNotContain("<b>");
  }

  @Test
  void jsonIsFormattedWithoutLossAndOtherPayloadsAreNamed() {
    assertThat(payload("{\"a\":1.10,\"a\":[12345678901234567890,null,\"<\"]}"))
        .isEqualTo(
            new Payload(
                "JSON, 46 bytes",
                "{\n  \"a\": 1.10,\n  \"a\": [\n    12345678901234567890,\n    null,\n    \"<\"\n  ]\n}"));
    for (String text : List.of("", "{a:1}", "{} {}", "[1,", "7")) {
      assertThat(payload(text).text()).isEqualTo(text);
      assertThat(payload(text).label()).startsWith("Text");
    }
    assertThat(Payload.of(new byte[] {1, (byte) 0xff}, 100))
        .isEqualTo(new Payload("Binary, 2 bytes", "01 ff"));
    assertThat(payload("[".repeat(1 << 20)).text()).hasSize(100);
    assertThat(payload("x".repeat(101)).label()).contains("Only the start");
  }

  private static Payload payload(String text) {
    return Payload.of(text.getBytes(UTF_8), 100);
  }

  @Test
  void aListGivesOnlyTheSizeOfALargePayload() {
    open(realTime()).add(item("large", "x".repeat(1 << 20)));
    start();
    assertThat(get(at("pending")).body()).contains("1,048,576 bytes").doesNotContain("xxx");
    assertThat(get(at("id") + "&id=large").body())
        .contains("Only the start")
        .hasSizeLessThan(60_000);
  }

  @Test
  void aPurgeSparesOtherErrorsAndTheLettersThatDiedAfterItsQuestion() throws Exception {
    DelayQueue queue = open(stepped());
    killAll(queue, List.of("a", "b"), "HTTP 50");
    kill(queue, Item.of("similar"), "HTTP 500");
    start("--allow-changes");
    Answer ofOneError = get(get(at("letters")).links(at("letters") + "&error").get(0));
    Answer question = get(ofOneError.links(at("confirm") + "&error").get(1));
    assertThat(question.body()).contains("Purge 2 dead letters?");
    advance(SECOND);
    kill(queue, Item.of("late"), "HTTP 50");
    Answer done = get(send("POST", question.links("change?").get(0), OWN_PAGE).location());
    assertThat(done.body()).contains("Purged 2 dead letters.");
    assertThat(queue.deadLetters().list(0, 10))
        .extracting(DeadLetter::id)
        .containsExactlyInAnyOrder("similar", "late");
  }

  @Test
  void aCommonErrorIsFoundAmongThousandsOfRareOnes() throws Exception {
    DelayQueue queue = open(realTime());
    killAll(queue, List.of("a1", "a2", "a3"), "common");
    for (String id : anyIds(2100)) {
      kill(queue, Item.of(id), "rare " + id);
    }
    start();
    Answer page = get(at("letters"));
    assertThat(page.body()).contains("2,103 dead letters", "may be too low");
    assertThat(get(page.links(at("letters") + "&error").get(0)).body())
        .contains("common", "3 dead letters");
  }

  @Test
  void aWrongLinkGetsAPageThatSaysSo() {
    open(realTime()).add("a");
    start("--allow-changes");
    for (String link :
        List.of(
            "queue",
            "queue?queue=",
            "queue?queue=%ff",
            at("id"),
            at("pending") + "&after=x",
            at("letters") + "&group=x",
            at("confirm") + "&do=delete")) {
      Answer answer = get(link);
      assertThat(answer.status()).as(link).isEqualTo(400);
      assertThat(answer.body()).as(link).contains("This link does not work");
    }
  }

  @Test
  void aChangeToAMissingQueueDoesNotCreateIt() throws Exception {
    start("--allow-changes");
    Answer page = get(send("POST", at("change") + "&do=pause", OWN_PAGE).location());
    assertThat(page.body()).contains("No such queue");
    assertThat(redis().dbSize()).isZero();
  }

  @Test
  void anAclThatHidesTheGroupsLeavesTheRestOfThePage() {
    open(realTime().groupBy(':')).add("shop:1");
    closing(server().admin()).aclSetUser("default", "-zlexcount");
    start();
    assertThat(get(at("queue")).body()).contains("Falls due", "The groups cannot be read.");
  }

  @Test
  void aRestartOfRedisBetweenTwoVisitsIsNotNoticed() throws Exception {
    start();
    server().kill();
    server().restart();
    assertThat(send("GET", at("queue")).status()).isIn(404, 202);
    assertThat(get(at("queue")).body()).contains("No such queue");
  }

  @Test
  void aFrozenRedisHoldsUpNoPage() throws Exception {
    open(realTime()).add("a");
    start();
    server().suspend();
    assertThat(send("GET", at("pending")).body()).contains("Reading from Redis");
    server().resume();
    assertThat(get(at("pending")).body()).contains("Pending ids");
  }

  @Test
  void manyTabsReadRedisOncePerIntervalAndNoTabReadsNothing() throws Exception {
    killAll(open(realTime().keepHistory(false)), anyIds(10), "bad");
    long start = System.nanoTime();
    start();
    concurrently(20, () -> List.of(get("./"), get(at("letters")), get("./"), get(at("letters"))));
    long intervals = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) / 3;
    assertThat(server().calls("scan")).isBetween(1L, 1 + intervals);
    long scripts = server().calls("evalsha");
    Thread.sleep(Readings.INTERVAL.plusMillis(300).toMillis());
    assertThat(server().calls("evalsha")).isEqualTo(scripts);
  }
}
