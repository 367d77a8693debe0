package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that make the dashboard safe to run. */
class SafetyTest extends DashboardCase {
  private String pause() {
    return at("change") + "&do=pause";
  }

  /** Follows every link from the first page, and returns each answer by its link. */
  private Map<String, Answer> crawl() {
    Map<String, Answer> seen = new HashMap<>();
    for (Deque<String> links = new ArrayDeque<>(List.of("./")); !links.isEmpty(); ) {
      String link = links.pop();
      if (!link.startsWith("#") && !seen.containsKey(link)) {
        seen.put(link, get(link));
        links.addAll(seen.get(link).links(""));
      }
    }
    return seen;
  }

  private DelayQueue queueWithSecrets() throws InterruptedException {
    DelayQueue queue = open(realTime().keepHistory(false));
    kill(queue, item("dead", "secret letter"), "secret error");
    queue.add(item("failing", "secret attempt"));
    claim(queue).retry(HOUR, new IllegalStateException("secret failure"));
    queue.add(item("held", "secret flight"));
    claim(queue);
    queue.add(item("pending", "secret payload").at(LATER));
    open(DelayQueue.builder(redis(), "sums").counters().keepHistory(false))
        .add(Item.of("a").increment("secret", 1));
    return queue;
  }

  @Test
  void withoutAllowChangesNothingIsOfferedOrDone() throws Exception {
    DelayQueue queue = queueWithSecrets();
    start();
    assertThat(crawl().keySet()).noneMatch(link -> link.matches("(confirm|change).*"));
    assertThat(get(at("confirm") + "&do=pause").status()).isEqualTo(403);
    assertThat(send("POST", pause(), OWN_PAGE).status()).isEqualTo(403);
    assertThat(queue.stats().isPaused()).isFalse();
  }

  @Test
  void aSortedSetThatIsNoQueueIsNeitherShownNorChanged() throws Exception {
    redis().zadd(name, 1, "secret");
    start("--allow-changes");

    Answer page = get(at("pending"));
    send("POST", at("change") + "&do=remove&id=secret", OWN_PAGE);

    assertThat(page.status()).isEqualTo(404);
    assertThat(page.body()).doesNotContain("secret");
    eventually().during(SECOND).until(() -> redis().keys("*"), Set.of(name)::equals);
  }

  @Test
  void noGetChangesAnything() throws Exception {
    queueWithSecrets();
    start("--allow-changes");
    String writes = server().info("rdb_changes_since_last_save");
    Map<String, Answer> pages = crawl();
    for (String action : List.of("pause", "run", "remove", "redrive", "purge")) {
      assertThat(pages.keySet()).anyMatch(link -> link.matches("change\\?.*do=" + action + ".*"));
    }
    pages.forEach(
        (link, answer) ->
            assertThat(answer.status())
                .as(link)
                .isEqualTo(link.startsWith("change") ? 405 : link.equals("look-up") ? 400 : 200));
    assertThat(send("HEAD", pause(), OWN_PAGE).status()).isEqualTo(405);
    assertThat(server().info("rdb_changes_since_last_save")).isEqualTo(writes);
  }

  @Test
  void aWriteFromAnotherSiteIsRefused() throws Exception {
    DelayQueue queue = open(realTime());
    queue.add("a");
    start("--allow-changes");
    String ownOrigin = "Origin: http://" + url.getAuthority();
    for (String[] headers :
        new String[][] {
          {},
          {"Origin: null"},
          {"Origin: http://other.example"},
          {"Origin: http://127.0.0.1:1"},
          {"Sec-Fetch-Site: same-site"},
          {"Sec-Fetch-Site: cross-site", ownOrigin}
        }) {
      assertThat(send("POST", pause(), headers).status()).isEqualTo(403);
    }
    assertThat(queue.stats().isPaused()).isFalse();
    assertThat(send("POST", pause(), ownOrigin).status()).isEqualTo(303);
    eventually().until(() -> queue.stats().isPaused());
  }

  @Test
  void aForeignHostIsRefusedUnlessItIsNamed() {
    start("--allow-host", "ops.example");
    for (String host : List.of("", "other.example", "localhost.other.example:80", "[::2]")) {
      assertThat(get("./", "Host: " + host).status()).as(host).isEqualTo(403);
    }
    for (String host : List.of("localhost:9", "[::1]:9", "OPS.example", "ops.example:443")) {
      assertThat(get("./", "Host: " + host).status()).as(host).isEqualTo(200);
    }
  }

  @Test
  void aPasswordGuardsEveryUrl() throws Exception {
    start(Map.of("DELAY_QUEUE_DASHBOARD_PASSWORD", "pä:ss"), "--allow-changes");
    for (String header : List.of("X: none", "Authorization: Basic ?", login(""), login("pä:s"))) {
      assertThat(get("./", header).head()).contains(" 401 ", "Basic realm");
      assertThat(get("style.css", header).status()).isEqualTo(401);
      assertThat(send("POST", pause(), OWN_PAGE, header).status()).isEqualTo(401);
    }
    assertThat(get("./", login("pä:ss")).status()).isEqualTo(200);
  }

  private static String login(String password) {
    return "Authorization: Basic "
        + Base64.getEncoder().encodeToString(("anyone:" + password).getBytes(UTF_8));
  }

  @Test
  void everyAnswerHasAStrictPolicy() {
    start();
    for (Answer answer : List.of(get("./"), get("live.js"), get("none"), get("./", "Host: x"))) {
      assertThat(answer.head())
          .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "nosniff")
          .doesNotContain("unsafe");
    }
  }

  @Test
  void hidePayloadsKeepsPayloadsAndErrorMessagesOnTheServer() throws Exception {
    queueWithSecrets();
    start("--allow-changes");
    eventually().until(() -> get("./").body().contains("Failing"));
    assertThat(crawl().values().toString())
        .contains("secret letter", "secret error", "secret attempt", "secret failure")
        .contains("secret payload");
    start("--allow-changes", "--hide-payloads");
    assertThat(crawl().values().toString())
        .contains("The handlers are failing", "IllegalStateException (message hidden)")
        .doesNotContain("secret");
    assertThat(get(at("id") + "&id=held").body()).contains("Hidden").doesNotContain("secret");
  }

  @Test
  void underABasePathEveryLinkStaysThere() throws Exception {
    queueWithSecrets();
    start("--base-path", "ops/queues", "--allow-changes");
    assertThat(url.getPath()).isEqualTo("/ops/queues/");
    assertThat(crawl().keySet())
        .contains("/ops/queues/style.css")
        .noneMatch(link -> link.matches("/(?!ops/queues/).*|\\.\\..*"));
    assertThat(get("/ops/queues").location()).isEqualTo("/ops/queues/");
    assertThat(send("POST", pause(), OWN_PAGE).location()).startsWith("/ops/queues/queue?");
    assertThat(get("/").status()).isEqualTo(404);
    assertThat(get("/ops/queues2/").status()).isEqualTo(404);
  }

  @Test
  void onlyTheThreeFilesAreServed() {
    start();
    for (String link : List.of("top.html", "Guard.class", "../web/style.css", "%2e%2e/style.css")) {
      assertThat(get(link).status()).as(link).isEqualTo(404);
    }
  }

  @Test
  void anOversizedRequestIsRefusedBeforeItsBodyHasCome() throws Exception {
    start("--allow-changes");
    assertThat(send("GET", "?find=" + "x".repeat(20_000)).status()).isEqualTo(414);
    for (String header : List.of("Content-Length: 9999999999", "Transfer-Encoding: chunked")) {
      try (Socket socket = request("POST", pause(), OWN_PAGE, header)) {
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("413");
      }
    }
  }

  @Test
  void noTemplateSwitchesEscapingOffOrNamesAnotherSite() throws Exception {
    try (Stream<Path> files = Files.list(Path.of("src/cli/resources/io/github/delayqueue/web"))) {
      for (Path file : files.filter(one -> !one.endsWith("icon.svg")).toList()) {
        assertThat(Files.readString(file))
            .as("%s", file)
            .doesNotContain("{{{", "{{&", "{{=", "://");
      }
    }
  }
}
