package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import io.github.delayqueue.support.ManualPage;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's examples of typed payloads, of transactions and of the audit log. */
class ServiceManualTest extends QueueCase {
  private static ManualPage examples;

  private final JdbcDataSource database = new JdbcDataSource();
  private Connection transaction;
  private Statement sql;
  private DelayQueue queue;

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    examples = ManualPage.compile(folder, "docs/payloads.md", "docs/tasks.md");
  }

  @AfterAll
  static void unload() throws IOException {
    examples.close();
  }

  @BeforeEach
  void createOrders() throws SQLException {
    database.setURL("jdbc:h2:mem:" + name);
    sql = closing(closing(database.getConnection()).createStatement());
    sql.execute("CREATE TABLE orders (id VARCHAR PRIMARY KEY, state VARCHAR)");
    transaction = closing(database.getConnection());
    transaction.setAutoCommit(false);
    queue = open(stepped().delay(HOUR).maxPollInterval(MS));
  }

  @Test
  void oneBadJsonAmong200IdsDiesAndTheOthersAreHandledInOneCall() throws Exception {
    Object positions = examples.call("positionsOf", queue);
    for (String car : ids(200)) {
      examples.call("report", queue, positions, car, 1.5, 2.5);
    }
    String bad = ids(200).get(77);
    queue.add(item(bad, "{\"latitude\": 1."));
    advance(HOUR);
    List<List<TypedMessage<?>>> calls = new CopyOnWriteArrayList<>();
    examples.call("startWriting", positions, (Consumer<List<TypedMessage<?>>>) calls::add);

    awaitEmpty(queue);
    assertThat(calls).hasSize(1);
    assertThat(calls.get(0))
        .hasSize(199)
        .allMatch(car -> car.value().toString().equals("Position[latitude=1.5, longitude=2.5]"));
    DeadLetter letter = queue.deadLetters().list(0, 9).get(0);
    assertThat(letter.id()).isEqualTo(bad);
    assertThat(letter.attempts()).isEqualTo(1);
    assertThat(letter.lastError()).contains("cannot be decoded", "tools.jackson");
  }

  @Test
  void aPaymentThatRollsBackLeavesTheOrderItsTimeout() throws Exception {
    examples.call("placeOrder", transaction, queue, "123");
    assertThatThrownBy(() -> examples.call("pay", failingCommit(), queue, "123"))
        .isInstanceOf(SQLException.class);
    transaction.rollback();

    assertThat(statesAfterTheTimeouts()).isEqualTo("123 closed");
  }

  @Test
  void aCancelInsideAPaymentThatRollsBackLosesTheTimeoutAsTheManualWarns() throws Exception {
    examples.call("placeOrder", transaction, queue, "123");
    examples.call("update", transaction, "UPDATE orders SET state = 'paid' WHERE id = ?", "123");
    queue.cancel("123");
    transaction.rollback();

    assertThat(statesAfterTheTimeouts()).isEqualTo("123 unpaid");
  }

  @Test
  void aPaymentCancelsItsTimeoutAndOneThatIsLeftOverDoesNothing() throws Exception {
    examples.call("placeOrder", transaction, queue, "123");
    examples.call("pay", transaction, queue, "123");
    assertThat(queue.size()).isZero();

    queue.add("123");
    assertThatThrownBy(() -> examples.call("placeOrder", failingCommit(), queue, "124"))
        .isInstanceOf(SQLException.class);
    transaction.rollback();
    assertThat(queue.size()).isEqualTo(2);
    assertThat(statesAfterTheTimeouts()).isEqualTo("123 paid");
  }

  @Test
  void theAuditLogTellsWhatBecameOfEachId() throws Exception {
    List<String> log = new CopyOnWriteArrayList<>();
    examples.call("audit", queue, (Consumer<String>) log::add);
    queue.addBatch(List.of("123", "124"));
    queue.flush(
        batch -> {
          throw new PartialFailureException(Map.of("124", new PermanentFailureException(null)));
        },
        MINUTE);

    assertThat(log)
        .map(line -> line.replaceFirst(" in \\d+ ms$", ""))
        .containsExactly(
            "123 attempt 1: done",
            "124 attempt 1: PermanentFailureException",
            "124 is a dead letter");
  }

  private Connection failingCommit() throws SQLException {
    Connection failing = mock(Connection.class, delegatesTo(transaction));
    doThrow(new SQLException("a conflict")).when(failing).commit();
    return failing;
  }

  private String statesAfterTheTimeouts() throws SQLException {
    advance(HOUR);
    queue.taskWorker(task -> examples.call("closeIfUnpaid", database, task.id())).start();
    awaitEmpty(queue);
    try (ResultSet rows = sql.executeQuery("SELECT LISTAGG(id || ' ' || state) FROM orders")) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
