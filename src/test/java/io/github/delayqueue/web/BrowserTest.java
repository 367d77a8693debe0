package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.cli.RunningDashboard;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.support.RedisCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** Every page and action, as a person uses them. */
@Tag("browser")
class BrowserTest extends DashboardCase {
  private static Browser browser;

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = new Browser();
  }

  @AfterAll
  static void closeBrowser() {
    browser.close();
  }

  @AfterEach
  void noScriptFailedAndNothingBrokeThePolicy() {
    browser.driver.get("about:blank");
    assertThat(browser.complaints()).isEmpty();
  }

  private void visit(String link) {
    browser.driver.get(url + link);
  }

  private static void lookUp(String id) {
    Browser.eventually(() -> assertThat(browser.all("input[name=id]")).hasSize(1));
    browser.all("input[name=id]").get(0).sendKeys(id, Keys.ENTER);
  }

  /** Goes through the question to the change. */
  private static void change(String link, String question, String outcome) {
    browser.click(link);
    browser.shows(question + "?");
    browser.click(question);
    browser.shows(outcome);
  }

  @Test
  void theListLeadsToAQueueWithItsReasonsChartsWorkersAndGroups() throws Exception {
    try (DelayQueue earlier = realTime().groupBy(':').build()) {
      killAll(earlier, List.of("shop:dead"), "bad");
      for (int report = 0; report < 7; report++) {
        earlier.addBatch(List.of("shop:1", "shop:2", "bakery:1"), LATER);
      }
    }
    DelayQueue queue = open(realTime().groupBy(':'));
    queue.taskWorker(message -> {}).threads(3).start();
    queue.pause();
    start();
    visit("");
    browser.shows(name + " Grouped by \":\" Paused 3 0 0 1", "read-only");
    assertThat(browser.all(".hour title").get(0).getDomProperty("textContent"))
        .contains("4 new, 0 acked, 1 failed");
    browser.click(name);
    browser.shows(
        "The queue is paused",
        "Adds 22",
        "Acks 0",
        "Failures 1",
        "Deaths 1",
        "5.5 reports became one write",
        "after 7 d 3",
        "process " + ProcessHandle.current().pid() + " Tasks 0 of 3 Closed",
        "shop 0 2 0",
        "UTC");
    browser.click("Day");
    browser.shows("in the last day", "Adds 22");
    assertThat(browser.driver.getCurrentUrl()).endsWith("&range=day");
  }

  @Test
  void theQueuePageAddsUpTheShardsOfACluster() throws Exception {
    RedisCluster cluster = closing(RedisCluster.startWithoutReplicas());
    DelayQueue.Builder builder = DelayQueue.builder(closing(cluster.client()), name).shards(6);
    try (DelayQueue earlier = builder.build()) {
      earlier.addBatch(anyIds(600), LATER);
    }
    DelayQueue queue = open(builder);
    queue.worker(batch -> {}).threads(2).start();
    url =
        closing(new RunningDashboard(cluster.nodes().get(0).address(), Map.of(), "--allow-changes"))
            .url();
    visit("");
    browser.click(name);
    browser.shows("Healthy", "6 shards", "Adds 600", "after 7 d 600", "Batches 0 of 2");
    change("Pause", "Pause this queue", "Paused the queue.");
    assertThat(queue.stats().isPaused()).isTrue();
  }

  @Test
  void pauseAndResumeAskFirstAndWorkWithTheKeyboard() {
    DelayQueue queue = open(realTime());
    queue.add("a", LATER);
    start("--allow-changes", "--base-path", "/ops");
    visit(at("queue"));
    browser.click("Pause");
    browser.shows("No process gets ids");
    browser.click("Cancel");
    browser.shows("The queue is not behind.");
    assertThat(queue.stats().isPaused()).isFalse();
    change("Pause", "Pause this queue", "Paused the queue.");
    assertThat(queue.stats().isPaused()).isTrue();

    pressWithKeyboard("Resume");
    browser.shows("Resume this queue?");
    pressWithKeyboard("Resume this queue");
    browser.shows("Resumed the queue.", "Healthy");
    assertThat(queue.stats().isPaused()).isFalse();
  }

  private static void pressWithKeyboard(String text) {
    Browser.eventually(
        () -> {
          new Actions(browser.driver).sendKeys(Keys.TAB).perform();
          assertThat(browser.driver.switchTo().activeElement().getText()).isEqualTo(text);
        });
    new Actions(browser.driver).sendKeys(Keys.ENTER).perform();
  }

  @Test
  void aPendingIdIsFoundRunAndRemoved() {
    DelayQueue queue = open(realTime());
    queue.addBatch(anyIds(60), LATER);
    queue.add(item("order-7", "{\"total\":12}").withVersion(4).at(LATER.plusSeconds(1)));
    start("--allow-changes");
    visit(at("queue"));
    browser.click("Pending");
    browser.click("Next page");
    browser.shows("any1000059", "order-7", "First page");
    lookUp("nothing");
    browser.shows("This id is not in the queue");
    lookUp("order-7");
    browser.shows("Attempts used 0", "Version 4", "JSON, 12 bytes { \"total\": 12 }");
    change("Run now", "Run this id", "Made the id due now.");
    assertThat(queue.sizeDue()).isOne();
    change("Remove", "Remove this id", "Removed the id.");
    browser.shows("This id is not in the queue");
    assertThat(queue.contains("order-7")).isFalse();
    assertThat(queue.size()).isEqualTo(60);
  }

  @Test
  void anIdShowsItsHolderItsIncrementsAndABinaryPayload() throws Exception {
    DelayQueue queue = open(realTime().counters());
    queue.add(Item.of("page").increment("views", 1200).withPayload(new byte[] {0, -1}));
    claim(queue);
    queue.add(Item.of("page").increment("views", 5));
    start();
    visit(at("id") + "&id=page");
    browser.shows(
        "In flight Attempt 1 Held by process " + ProcessHandle.current().pid(),
        "views 1,200",
        "Binary, 2 bytes 00 ff",
        "Pending follow-up",
        "views 5");
  }

  @Test
  void lettersAreRedrivenAndPurgedOneByOneByErrorAndByGroup() throws Exception {
    DelayQueue queue = open(realTime().groupBy(':'));
    killAll(queue, List.of("a:1", "a:2", "b:1"), "timeout");
    killAll(queue, List.of("b:2", "b:3", "c:1", "c:2", "c:3"), "gone");
    start("--allow-changes");
    visit(at("queue"));
    browser.click("Dead letters");
    browser.shows("8 dead letters", "gone 5", "timeout 3");
    browser.click("c:1");
    browser.shows("Dead letter Redrive Purge Error");
    change("Redrive", "Redrive 1 dead letter", "Redrove 1 dead letter.");
    browser.click("Dead letters");
    browser.click("java.lang.IllegalStateException: timeout");
    browser.shows("3 dead letters");
    change("Redrive all", "Redrive 3 dead letters", "Redrove 3 dead letters.");
    browser.shows("No dead letters");
    browser.click("Clear");
    browser.click("b");
    browser.shows("Group: b", "2 dead letters");
    change("Purge all", "Purge 2 dead letters", "Purged 2 dead letters.");
    browser.click("Clear");
    browser.shows("c:2", "c:3");
    browser.all("tr[data-key*='c%3A3'] a[href$=purge]").get(0).click();
    browser.click("Purge 1 dead letter");
    browser.shows("Purged 1 dead letter.");
    assertThat(queue.deadLetters().list(0, 10)).extracting(DeadLetter::id).containsExactly("c:2");
    assertThat(queue.latest(List.of("a:1", "a:2", "b:1", "c:1"))).hasSize(4);
    assertThat(queue.size()).isEqualTo(4);
  }

  @Test
  void aRedriveThatTakesLongShowsItsProgress() throws Exception {
    DelayQueue queue = open(realTime());
    killAll(queue, anyIds(1200), "bad");
    start("--allow-changes");
    visit(at("letters"));
    browser.click("Redrive all");
    AutoCloseable lock = queue.lock().acquire();
    try (lock) {
      browser.click("Redrive 1,200 dead letters");
      browser.shows("Redrive is running.", "0 of 1,200");
      assertThat(browser.all("[role=status] progress")).hasSize(1);
    }
    browser.shows("Redrove 1,200 dead letters.", "No dead letters");
    assertThat(queue.size()).isEqualTo(1200);
  }

  @Test
  void usersTextStaysTextInEveryPageAndLink() throws Exception {
    String queueName = String.join("", AWKWARD).replaceAll("[{}]", "");
    DelayQueue queue = open(DelayQueue.builder(redis(), queueName).delay(NOW));
    for (int i = 0; i < AWKWARD.size(); i++) {
      String text = AWKWARD.get(i);
      kill(queue, item(text, text), text);
      queue.add(item(text, text).at(LATER.plusSeconds(i)));
    }
    redis().zadd(queueName.getBytes(UTF_8), 1e13, new byte[] {(byte) 0xfe, '<'});
    start("--allow-changes");
    visit("");
    browser.click("<script>");
    browser.shows("Falls due");
    assertIsText("h1 .text", queueName);
    browser.click("Dead letters");
    browser.shows("7 dead letters", AWKWARD.get(1));
    assertThat(browser.all("main script, main img")).isEmpty();
    browser.click("Pending");
    lookUp("..");
    browser.shows("Dead letter Redrive");
    assertIsText("h2 code", "..");
    for (String id : AWKWARD) {
      browser.click("Pending");
      browser.shows("Pending ids");
      browser.all("tbody a").get(0).click();
      browser.shows("Dead letter Redrive");
      assertIsText("h2 code", id);
      change("Remove", "Remove this id", "Removed the id.");
      assertThat(queue.contains(id)).isFalse();
    }
    browser.click("Pending");
    browser.click("\\xfe<");
    change("Remove", "Remove this id", "Removed the id.");
    assertThat(queue.size()).isZero();
  }

  private static void assertIsText(String selector, String text) {
    assertThat(browser.all(selector).get(0).getDomProperty("textContent"))
        .isEqualTo(Log.escape(text));
    assertThat(browser.all("main script, main img")).isEmpty();
  }

  @Test
  void aRefreshKeepsTheScrollPositionTheFocusAndTypedText() {
    DelayQueue queue = open(realTime());
    queue.addBatch(anyIds(45), LATER);
    start();
    visit(at("pending"));
    browser.shows("any1000044");
    WebElement field = browser.all("input[name=id]").get(0);
    field.sendKeys("half an id");
    WebElement link = browser.all("tbody a").get(30);
    browser.run("arguments[0].focus()", link);
    Object place = browser.run("return Math.round(arguments[0].getBoundingClientRect().top)", link);
    assertThat((Long) browser.run("return Math.round(scrollY)")).isPositive();

    queue.remove(anyIds(3));
    queue.add("first", LATER.minusSeconds(1));
    browser.shows("first", "Pending 43");
    assertThat(browser.driver.switchTo().activeElement()).isEqualTo(link);
    assertThat(link.getText()).isEqualTo("any1000030");
    assertThat(browser.run("return Math.round(arguments[0].getBoundingClientRect().top)", link))
        .isEqualTo(place);
    assertThat(field.getDomProperty("value")).isEqualTo("half an id");
    assertThat(browser.text("tbody")).startsWith("first").doesNotContain("any1000002");
  }

  @Test
  void eachHelpfulPageTurnsIntoTheRealOneByItself() {
    server().kill();
    RunningDashboard dashboard = start();
    visit("");
    browser.shows("Redis is not answering");
    server().restart();
    browser.shows("No queues yet");
    visit(at("queue"));
    browser.shows("No such queue");
    open(realTime()).add("a", LATER);
    browser.shows("The queue is not behind.");

    dashboard.close();
    browser.shows("The dashboard is not answering");
    start("--port", Integer.toString(url.getPort()));
    Browser.eventually(() -> assertThat(browser.text("body")).doesNotContain("not answering"));
    server().kill();
    browser.shows("Redis is not answering");
    server().restart();
    browser.shows("No such queue");
  }
}
