package io.github.delayqueue.demo;

import io.github.delayqueue.Batch;
import io.github.delayqueue.Message;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.h2.jdbcx.JdbcDataSource;

/** The page views in H2. docs/counters.md has the same upsert for PostgreSQL and MySQL. */
final class ViewTable {
  private static final String ROW = "(CAST(? AS VARCHAR), CAST(? AS BIGINT), CAST(? AS BIGINT))";
  private static final String UPSERT =
      """
      MERGE INTO page_views stored USING (VALUES %s) added (page, views, seq) ON stored.page = added.page
      WHEN MATCHED AND stored.seq < added.seq THEN UPDATE SET views = stored.views + added.views, seq = added.seq
      WHEN NOT MATCHED THEN INSERT VALUES (added.page, added.views, added.seq)
      """;

  private final Connection db;

  ViewTable(Connection db) {
    this.db = db;
  }

  static Connection connect(String url) throws SQLException {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL(url);
    return database.getConnection();
  }

  void create() throws SQLException {
    try (Statement sql = db.createStatement()) {
      sql.execute("CREATE TABLE page_views (page VARCHAR PRIMARY KEY, views BIGINT, seq BIGINT)");
    }
  }

  /** Commits the batch with one statement, and returns how many of its messages were new. */
  int add(Batch batch) throws SQLException {
    String rows = String.join(", ", Collections.nCopies(batch.size(), ROW));
    try (PreparedStatement upsert = db.prepareStatement(UPSERT.formatted(rows))) {
      int parameter = 1;
      for (Message message :
          batch.messages().stream().sorted(Comparator.comparing(Message::id)).toList()) {
        upsert.setString(parameter++, message.id());
        upsert.setLong(parameter++, message.increments().getOrDefault("views", 0L));
        upsert.setLong(parameter++, message.sequence());
      }
      return upsert.executeUpdate();
    }
  }

  Map<String, Long> totals() throws SQLException {
    Map<String, Long> totals = new TreeMap<>();
    try (Statement sql = db.createStatement();
        ResultSet rows = sql.executeQuery("SELECT page, views FROM page_views")) {
      while (rows.next()) {
        totals.put(rows.getString(1), rows.getLong(2));
      }
    }
    return totals;
  }
}
