package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.ManualPage;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples on the pages of the two jobs compile, and do what the pages say. */
class ManualTest extends QueueCase {
  private static ManualPage examples;

  private Statement sql;

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    examples = ManualPage.compile(folder, "docs/write-behind.md", "docs/tasks.md");
  }

  @AfterAll
  static void unload() throws IOException {
    examples.close();
  }

  private static Object call(String method, Object... arguments) throws Exception {
    return examples.call(method, arguments);
  }

  /** Returns a database with the table of the examples. It ends with the test. */
  private JdbcDataSource vehicles() throws SQLException {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:" + name + ";MODE=MySQL");
    sql = closing(closing(database.getConnection()).createStatement());
    sql.execute(
        "CREATE TABLE vehicle (id VARCHAR PRIMARY KEY, place VARCHAR(10), arrival INT AUTO_INCREMENT)");
    return database;
  }

  private List<String> select(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = sql.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  @Test
  void aCustomerWhoseEndpointHangsHoldsUpNoOtherWebhook() throws Exception {
    Set<String> posted = ConcurrentHashMap.newKeySet();
    Semaphore proceed = new Semaphore(0);
    ToIntFunction<Message> post =
        task -> {
          posted.add(task.id());
          if (task.id().startsWith("slow")) {
            proceed.acquireUninterruptibly();
          }
          return 200;
        };
    DelayQueue webhooks = closing((DelayQueue) call("startWebhooks", redis(), post));
    webhooks.addBatch(anyIds(100).stream().map(id -> "slow:" + id).toList());
    eventually().until(() -> posted.size() >= 4);
    webhooks.add("acme:event-7");

    eventually().until(() -> posted.contains("acme:event-7"));
    assertThat(posted).hasSize(5);
    webhooks.clear();
    proceed.release(100);
    awaitEmpty(webhooks);
  }

  @Test
  void aBatchIsOneUpsertInTheOrderOfItsIds() throws Exception {
    JdbcDataSource database = vehicles();
    List<String> ids = anyIds(200);
    sql.execute("INSERT INTO vehicle (id, place) VALUES ('" + ids.get(0) + "', 'km 0')");
    sql.execute("SET QUERY_STATISTICS TRUE");
    DelayQueue queue = open(stepped());
    for (int i = 0; i < ids.size(); i++) {
      queue.add(item(ids.get(i), "km 1").at(Instant.ofEpochMilli(1000 - i)));
    }

    call("write", database, queue.pollBatch().messages());

    assertThat(
            select(
                "SELECT execution_count FROM information_schema.query_statistics WHERE sql_statement LIKE '% vehicle %'"))
        .containsExactly("1");
    assertThat(select("SELECT id FROM vehicle WHERE place = 'km 1' ORDER BY arrival"))
        .isEqualTo(ids);
  }

  @Test
  void theTransactionRecipeCommitsEveryRowThatItAcks() throws Exception {
    JdbcDataSource database = vehicles();
    DelayQueue queue = open(stepped().retry(RetryPolicy.fixed(HOUR)));
    List<String> ids = anyIds(100);
    queue.addAll(
        ids.stream()
            .map(id -> item(id, id.equals(ids.get(40)) ? "far too long for it" : "km 1"))
            .toList());

    queue.worker(batch -> call("writeGoodRows", database, batch)).start();
    eventually().until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);

    assertThat(queue.latest(ids)).containsOnlyKeys(ids.get(40));
    assertThat(select("SELECT COUNT(place) FROM vehicle")).containsExactly("99");
    sql.execute("DROP TABLE vehicle");
    queue.add(item("a", "km 2"));
    eventually().until(() -> queue.find("a").filter(failed -> failed.attempt() == 2).isPresent());
  }

  @ParameterizedTest
  @CsvSource({
    // The clocks in Berlin go forward on 31 March 2030, and back on 27 October.
    "2030-03-30T08:00:00Z, 2030-03-30T08:00:05Z, 2030-03-31T07:00:00Z",
    "2030-10-26T07:00:00Z, 2030-10-26T07:00:05Z, 2030-10-27T08:00:00Z",
    // Three days of downtime, and a clock that is behind the server's.
    "2030-01-01T08:00:00Z, 2030-01-04T12:00:00Z, 2030-01-05T08:00:00Z",
    "2030-01-01T08:00:00Z, 2030-01-01T07:59:58Z, 2030-01-02T08:00:00Z"
  })
  void theDigestComesAtNineInTheUsersZone(Instant lastRun, Instant now, Instant next)
      throws Exception {
    assertThat(call("nextNineOClock", ZoneId.of("Europe/Berlin"), lastRun, now)).isEqualTo(next);
  }

  @Test
  void aThrottledEndpointKillsNoTask() throws Exception {
    DelayQueue queue =
        open(
            stepped()
                .maxPollInterval(MS)
                .leaseTime(HOUR)
                .retry(RetryPolicy.fixed(SECOND).withMaxAttempts(5)));
    queue.addBatch(anyIds(200));
    AtomicInteger atOnce = new AtomicInteger();
    List<Integer> loads = new CopyOnWriteArrayList<>();
    TaskHandler post =
        task -> {
          loads.add(atOnce.incrementAndGet());
          Thread.sleep(5);
          atOnce.decrementAndGet();
        };
    closing((Worker) call("sendTwoAtATime", queue, post));
    for (; queue.size() + queue.sizeInFlight() > 0; advance(SECOND)) {
      eventually()
          .pollInterval(MS)
          .until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);
    }

    assertThat(testTime.instant()).as("more rounds than attempts").isAfter(START.plusSeconds(5));
    assertThat(loads).hasSize(200).allMatch(load -> load <= 2);
    assertThat(queue.deadLetters().count()).isZero();
  }
}
