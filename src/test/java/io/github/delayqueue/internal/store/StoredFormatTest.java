package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.support.QueueCase;
import io.github.delayqueue.support.TestRedis;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;

/** What a release stored opens, whole, in every later one. */
class StoredFormatTest extends QueueCase {
  @BeforeAll
  static void loadSamples() throws IOException {
    load("format-1.redis");
    load("format-1-of-0.2.0.redis");
    load("format-2.redis");
  }

  /** Sends the lines as inline commands, so that Redis itself reads their quoting. */
  private static void load(String sample) throws IOException {
    HostAndPort server = TestRedis.shared().address();
    try (Socket socket = new Socket(server.getHost(), server.getPort());
        BufferedReader replies =
            new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
      for (String line : Files.readAllLines(Path.of("src/test/resources", sample))) {
        if (!line.isEmpty() && !line.startsWith("#")) {
          socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
          assertThat(replies.readLine()).as(line).doesNotStartWith("-");
        }
      }
    }
  }

  @Test
  void aCounterQueueOfFormat2OpensWithItsSumsAndSequences() throws Exception {
    DelayQueue queue = open(DelayQueue.builder(redis(), "v2c").clock(testTime).counters());
    assertThat(queue.find("new").orElseThrow())
        .extracting(Message::increments, Message::text)
        .containsExactly(Map.of("views", 3L, "bytes", -500L), "last");
    assertThat(queue.deadLetters().list(0, 5))
        .extracting(DeadLetter::increments)
        .containsExactly(Map.of("views", 11L));
    assertThat(queue.latest("frozen").orElseThrow().increments()).isEqualTo(Map.of("views", 12L));

    advance(LEASE);
    assertThat(claim(queue).batch())
        .extracting(Message::id, Message::increments, Message::sequence)
        .containsExactly(
            tuple("held", Map.of("views", 9L), 1893455995000000L),
            tuple("frozen", Map.of("views", 5L), 1893455990000000L));
  }

  @Test
  void aGroupedQueueOfFormat2OpensWithItsTurnsAndLimits() throws Exception {
    DelayQueue queue =
        open(
            DelayQueue.builder(redis(), "v2g").clock(testTime).groupBy(':').maxInFlightPerGroup(1));
    List<String> errors = errorsOf(queue);
    List<String> served = new ArrayList<>();
    for (Duration step : List.of(NOW, NOW, SECOND, LEASE, NOW)) {
      advance(step);
      Lease lease = claim(queue);
      served.addAll(lease.batch().ids());
      lease.ack();
    }

    assertThat(served).containsExactly("b:1", "b:2", "c", "a:1", "a:2");
    assertThat(errors).isEmpty();
  }

  @Test
  void format1OpensWithItsPendingInFlightAndDeadIds() throws Exception {
    DelayQueue queue =
        open(
            DelayQueue.builder(redis(), "v1")
                .clock(testTime)
                .onRepeat(RepeatPolicy.restartDelay(HOUR)));
    assertThat(queue.stats())
        .extracting(QueueStats::pending, QueueStats::due, QueueStats::inFlight, QueueStats::dead)
        .containsExactly(5L, 4L, 6L, 1L);
    assertThat(queue.deadLetters().list(0, 5))
        .extracting(
            DeadLetter::id,
            DeadLetter::text,
            DeadLetter::attempts,
            DeadLetter::diedAt,
            DeadLetter::lastError)
        .containsExactly(tuple("dead", "remains", 25, START.minusSeconds(10), "disk full"));
    queue.add(item("retried", "older").withVersion(6));
    queue.add("debounced", HOUR);
    assertThat(queue.find("debounced").orElseThrow().dueAt()).isEqualTo(START.plusSeconds(90));
    assertThat(queue.pollBatch()).as("locked").isEmpty();

    advance(SECOND);
    assertThat(queue.pollBatch())
        .extracting(Message::id, Message::payload, Message::attempt)
        .containsExactly(
            tuple("plain", new byte[0], 1),
            tuple("with payload", new byte[] {0, -1}, 1),
            tuple("retried", "again".getBytes(UTF_8), 3));
    advance(LEASE);
    assertThat(queue.pollBatch())
        .extracting(Message::id, Message::text, Message::attempt)
        .containsExactly(tuple("held", "follow-up", 2), tuple("bare", "", 2));
    advance(MINUTE);
    assertThat(queue.deadLetters().redriveAll()).isEqualTo(2);
    assertThat(queue.pollBatch())
        .extracting(Message::id, Message::text, Message::attempt)
        .containsExactly(
            tuple("extended", "", 4),
            tuple("debounced", "later", 1),
            tuple("dead", "remains", 1),
            tuple("last", "poison", 1));
    assertThat(queue.size() + queue.sizeInFlight()).isZero();
  }

  @Test
  void format1OpensWithItsSeriesWaitingAttemptsVersionsAndLargePayloads() throws Exception {
    DelayQueue queue =
        open(DelayQueue.builder(redis(), "v2").clock(testTime).rememberVersions(HOUR));
    assertThat(queue.stats())
        .extracting(QueueStats::pending, QueueStats::due, QueueStats::inFlight, QueueStats::dead)
        .containsExactly(5L, 1L, 1L, 1L);
    assertThat(queue.deadLetters().list(0, 5))
        .extracting(DeadLetter::text)
        .containsExactly("remains");
    assertThat(queue.add(Item.of("done").withVersion(5))).as("a repeated report").isFalse();
    assertThat(only(queue.pollBatch()).text()).isEqualTo("x".repeat(5000));

    advance(MINUTE);
    Instant stored = START.minusSeconds(10);
    assertThat(drain(queue))
        .extracting(Message::id, Message::text, Message::attempt, Message::firstDueAt)
        .containsExactlyInAnyOrder(
            tuple("retried", "", 2, stored),
            tuple("waiting", "attempt", 2, stored),
            tuple("held", "busy", 2, stored));
    advance(HOUR);
    assertThat(drain(queue))
        .extracting(Message::id, Message::text, Message::attempt, Message::dueAt)
        .containsExactly(
            tuple("waiting", "follow-up", 1, START.plusSeconds(1800)),
            tuple("held", "chosen", 1, START.plusSeconds(2400)),
            tuple("series", "digest", 1, START.plus(HOUR)));
    assertThat(queue.size() + queue.sizeInFlight()).isZero();
  }

  @Test
  void format1OpensWithItsShards() throws Exception {
    DelayQueue queue = open(DelayQueue.builder(redis(), "v1s").shards(2).clock(testTime));
    assertThat(queue.pollBatch()).as("paused").isEmpty();
    queue.resume();
    assertThat(queue.addBatch(List.of("c", "e"))).isZero();
    assertThat(drain(queue)).extracting(Message::text).containsExactlyInAnyOrder("zero", "");
  }
}
