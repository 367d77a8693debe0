package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.cli.RunningDashboard;
import io.github.delayqueue.support.OwnServerCase;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A dashboard on a server of its own, and plain HTTP requests to it. */
abstract class DashboardCase extends OwnServerCase {
  static final Instant LATER = Instant.parse("2130-01-01T00:00:00Z");
  static final String OWN_PAGE = "Sec-Fetch-Site: same-origin";

  /** Texts that break a page or a link which takes them for anything else. */
  static final List<String> AWKWARD =
      List.of(
          "<script>alert(1)</script>",
          "\"><img src=x onerror=alert(1)>'",
          "a/b\\c",
          "..",
          "100%25 + 5% &id=x#y?",
          "two\nlines\r\n",
          " {{server}} 车 \u202e");

  /** The {@code head} is the status line and the headers. */
  record Answer(int status, String head, String body) {
    /** The links that begin so, as a browser reads them. */
    List<String> links(String start) {
      return Pattern.compile("(?:href|action)=\"([^\"]*)\"")
          .matcher(body)
          .results()
          .map(link -> link.group(1).replace("&#x3D;", "=").replace("&amp;", "&"))
          .filter(link -> link.startsWith(start))
          .distinct()
          .toList();
    }

    String location() {
      return head.replaceFirst("(?is).*\nLocation: (\\S+).*", "$1");
    }
  }

  URI url;

  RunningDashboard start(String... options) {
    return start(Map.of(), options);
  }

  RunningDashboard start(Map<String, String> environment, String... options) {
    RunningDashboard dashboard =
        closing(new RunningDashboard(server().address(), environment, options));
    url = dashboard.url();
    return dashboard;
  }

  /** The link to one of the pages of the test's queue. */
  String at(String page) {
    return page + "?queue=" + name;
  }

  /** A client of the JDK would not send a wrong Host or a wrong length. */
  Socket request(String method, String link, String... headers) throws IOException {
    String path = link.startsWith("/") ? link : url.getPath() + link.replaceFirst("^\\./", "");
    boolean hasHost = Stream.of(headers).anyMatch(header -> header.startsWith("Host:"));
    StringBuilder request = new StringBuilder(method + " " + path + " HTTP/1.1\r\n");
    request.append(hasHost ? "" : "Host: " + url.getAuthority() + "\r\n");
    Stream.of(headers).forEach(header -> request.append(header).append("\r\n"));
    Socket socket = new Socket(url.getHost(), url.getPort());
    socket.setSoTimeout(30_000);
    socket.getOutputStream().write((request + "Connection: close\r\n\r\n").getBytes(ISO_8859_1));
    return socket;
  }

  Answer send(String method, String link, String... headers) throws IOException {
    try (Socket socket = request(method, link, headers)) {
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return new Answer(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
    }
  }

  /** Asks again until nothing on the page is still being read. */
  Answer get(String link, String... headers) {
    return eventually()
        .until(
            () -> send("GET", link, headers),
            answer -> !answer.body().contains("data-refresh=\"500\""));
  }

  /** Agrees to a question, and returns the page that follows. */
  Answer agree(String question) throws IOException {
    Answer answer = send("POST", get(question).links("change?").get(0), OWN_PAGE);
    assertThat(answer.status()).as(answer.body()).isEqualTo(303);
    return get(answer.location());
  }

  /** The queue must have nothing else that is due. */
  static void kill(DelayQueue queue, Item item, String error) throws InterruptedException {
    queue.add(item);
    assertThat(claim(queue).fail(new IllegalStateException(error))).isTrue();
  }

  static void killAll(DelayQueue queue, List<String> ids, String error)
      throws InterruptedException {
    queue.addBatch(ids);
    while (queue.sizeDue() > 0) {
      claim(queue).fail(new IllegalStateException(error));
    }
  }
}
