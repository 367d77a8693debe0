package io.github.delayqueue.demo;

import static java.util.Comparator.comparing;

import io.github.delayqueue.Batch;
import io.github.delayqueue.Message;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** An H2 table with one row for each vehicle. */
final class PositionTable implements AutoCloseable {
  private static final String URL = "jdbc:h2:mem:fleet";

  /** The token fences the write: a worker that outlived its lease cannot undo a newer one's. */
  private static final String UPSERT =
      """
      MERGE INTO vehicle v
      USING (VALUES (CAST(? AS VARCHAR), CAST(? AS VARCHAR), CAST(? AS BIGINT))) n(id, position, token)
      ON v.id = n.id
      WHEN MATCHED AND v.token < n.token THEN UPDATE SET position = n.position, token = n.token
      WHEN NOT MATCHED THEN INSERT VALUES (n.id, n.position, n.token)
      """;

  private final Connection admin = DriverManager.getConnection(URL);
  private final LongAdder rows = new LongAdder();
  private final LongAdder batches = new LongAdder();
  private final LongAdder refusals = new LongAdder();

  PositionTable() throws SQLException {
    execute("CREATE TABLE vehicle (id VARCHAR PRIMARY KEY, position VARCHAR, token BIGINT)");
  }

  /** The worker's handler: returning acks the batch, and throwing retries it. */
  void write(Batch batch) throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL);
        PreparedStatement upsert = connection.prepareStatement(UPSERT)) {
      connection.setAutoCommit(false);
      // Transactions that lock their rows in one order cannot deadlock.
      for (Message message : batch.messages().stream().sorted(comparing(Message::id)).toList()) {
        upsert.setString(1, message.id());
        upsert.setString(2, message.text());
        upsert.setLong(3, message.token());
        upsert.addBatch();
      }
      int[] counts = upsert.executeBatch();
      connection.commit();
      rows.add(Arrays.stream(counts).sum());
      batches.increment();
    } catch (SQLException e) {
      refusals.increment();
      throw e;
    }
  }

  Map<String, String> read() throws SQLException {
    Map<String, String> positions = new HashMap<>();
    try (Statement statement = admin.createStatement();
        ResultSet row = statement.executeQuery("SELECT id, position FROM vehicle")) {
      while (row.next()) {
        positions.put(row.getString(1), row.getString(2));
      }
    }
    return positions;
  }

  /** In exclusive mode, H2 refuses every new connection. */
  void setAvailable(boolean available) throws SQLException {
    execute(available ? "SET EXCLUSIVE 0" : "SET EXCLUSIVE 1");
  }

  long rows() {
    return rows.sum();
  }

  long batches() {
    return batches.sum();
  }

  long refusals() {
    return refusals.sum();
  }

  @Override
  public void close() throws SQLException {
    admin.close();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      statement.execute(sql);
    }
  }
}
