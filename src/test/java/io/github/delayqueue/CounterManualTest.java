package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.DatabaseProcess;
import io.github.delayqueue.support.ManualPage;
import io.github.delayqueue.support.OwnServerCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The SQL and the code of docs/counters.md count exactly, on each real server. */
@Tag("slow")
@ParameterizedClass(name = "{0}")
@CsvSource({"PostgreSQL, 0", "MariaDB, 1"})
class CounterManualTest extends OwnServerCase {
  private static final String PAGE = "docs/counters.md";

  private static ManualPage page;
  private static DatabaseProcess database;

  private final String createTable;
  private final String upsert;
  private final JdbcTemplate sql = new JdbcTemplate(database.dataSource());
  private final Random random = new Random(22);
  private final Map<String, Usage> sent = new HashMap<>();

  private record Usage(long requests, long bytes) {
    Usage plus(Usage other) {
      return new Usage(requests + other.requests, bytes + other.bytes);
    }
  }

  CounterManualTest(String product, int sqlBlock) throws IOException {
    String[] statements = ManualPage.blocks(PAGE, "sql").get(sqlBlock).split(";", -1);
    assertThat(statements).as("the statements for " + product).hasSize(2);
    createTable = statements[0];
    upsert = statements[1];
  }

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    page = ManualPage.compile(folder, PAGE);
  }

  @AfterAll
  static void unload() throws IOException {
    page.close();
  }

  @BeforeParameterizedClassInvocation
  static void startDatabase(String product) throws IOException {
    database = product.equals("MariaDB") ? DatabaseProcess.mariadb() : DatabaseProcess.postgresql();
  }

  @AfterParameterizedClassInvocation
  static void stopDatabase() {
    database.close();
  }

  @BeforeEach
  void createTable() {
    sql.execute("DROP TABLE IF EXISTS tenant_usage");
    sql.execute(createTable);
  }

  private void write(Batch batch) throws Exception {
    page.call("write", database.dataSource(), upsert, batch);
  }

  private void request(DelayQueue queue, List<String> tenants) throws Exception {
    List<CompletableFuture<?>> adds = new ArrayList<>();
    for (String tenant : tenants) {
      long bytes = random.nextLong(1L << 33);
      adds.add((CompletableFuture<?>) page.call("onRequest", queue, tenant, bytes));
      sent.merge(tenant, new Usage(1, bytes), Usage::plus);
    }
    adds.forEach(CompletableFuture::join);
  }

  private Map<String, Usage> totals() {
    return sql
        .query(
            "SELECT id, requests, bytes FROM tenant_usage",
            (row, number) -> Map.entry(row.getString(1), new Usage(row.getLong(2), row.getLong(3))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Test
  void theFirstExampleGivesEachIdARowOfItsOwn() throws Exception {
    BatchHandler write = this::write;
    DelayQueue usage = closing((DelayQueue) page.call("startUsage", redis(), write));
    request(usage, List.of("a", "A", "a ", "ä", "车", "it's", "a"));

    assertThat(usage.flush(write, MINUTE)).isTrue();
    assertThat(totals()).hasSize(6).isEqualTo(sent);
  }

  @Test
  void handlersThatThrowAfterTheirCommitCountEachIncrementOnce() throws Exception {
    DelayQueue queue =
        open(
            realTime()
                .counters()
                .batchSize(40)
                .retry(RetryPolicy.fixed(MS).withUnlimitedAttempts()));
    AtomicInteger commits = new AtomicInteger();
    BatchHandler flaky =
        batch -> {
          write(batch);
          if (commits.incrementAndGet() % 2 == 1) {
            throw new IOException("the answer to the commit was lost");
          }
        };
    queue.worker(flaky).threads(3).start();

    for (int round = 0; round < 30; round++) {
      int before = commits.get();
      request(queue, Stream.generate(() -> "tenant-" + random.nextInt(100)).limit(400).toList());
      eventually().until(() -> commits.get() > before || queue.size() == 0);
    }

    awaitEmpty(queue);
    assertThat(commits.get()).isGreaterThan(30);
    assertThat(totals()).isEqualTo(sent);
  }

  @Test
  void aStalledHandlerThatWritesAfterLaterOnesChangesNothing() throws Exception {
    DelayQueue queue = open(stepped().counters());
    request(queue, List.of("a"));
    Batch stalled = claim(queue).batch();
    advance(LEASE);
    request(queue, List.of("a", "a"));
    Lease takenOver = claim(queue);
    write(takenOver.batch());
    takenOver.ack();
    Batch followUp = claim(queue).batch();

    write(followUp);
    write(stalled);
    write(followUp);

    assertThat(totals()).isEqualTo(sent);
  }

  @Test
  void theRecipeForAnotherShardCountKeepsTheTotals() throws Exception {
    BatchHandler write = this::write;
    List<String> tenants = anyIds(20);
    DelayQueue old = open(realTime().counters());
    request(old, tenants);
    claim(old).fail(new IOException("not committed"));
    request(old, tenants);
    // One of these frozen attempts is committed. The others are lost if the new queue writes first.
    Lease frozen = claim(old);
    write(Batch.of(frozen.batch().messages().get(0)));
    frozen.retry(HOUR);
    request(old, tenants);

    DelayQueue next = open(on(redis(), name + "-2").counters().shards(4));
    next.pause();
    next.worker(write).start();
    request(next, tenants);
    BatchHandler refuse =
        batch -> {
          throw new PermanentFailureException(new IOException("no such table"));
        };
    DelayQueue other = open(on(redis(), name + "-failing").counters());
    other.add(Item.of("a").increment("requests", 1));
    assertThat(page.call("handOver", other, next, refuse))
        .as("with a letter left")
        .isEqualTo(false);
    assertThat(next.stats().isPaused()).isTrue();
    assertThat(page.call("handOver", old, next, write)).isEqualTo(true);

    awaitEmpty(next);
    assertThat(totals()).isEqualTo(sent);
  }
}
