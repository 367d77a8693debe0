package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.PartialFailureException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs a handler on three ids and a database. The id "bad" always fails. */
abstract class TransactionCase extends SpringCase {
  static final List<String> GOOD = List.of("a", "b");
  static final List<String> IDS = List.of("a", "b", "bad");

  final List<List<String>> calls = new CopyOnWriteArrayList<>();
  final EmbeddedDatabase database =
      new EmbeddedDatabaseBuilder()
          .setType(EmbeddedDatabaseType.H2)
          .generateUniqueName(true)
          .build();
  final JdbcTemplate jdbc = new JdbcTemplate(database);
  final PlatformTransactionManager manager = new JdbcTransactionManager(database);
  PlatformTransactionManager managerBean = manager;
  final TransactionTemplate transaction = new TransactionTemplate(manager);

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class Transactions {}

  static class Plain {
    BatchHandler work;

    @QueueWorker("fleet")
    public void write(Batch batch) throws Exception {
      work.handle(batch);
    }
  }

  static class RollsBack extends Plain {
    @Override
    @Transactional
    public void write(Batch batch) throws Exception {
      super.write(batch);
    }
  }

  static class Commits extends Plain {
    @Override
    @Transactional(noRollbackFor = PartialFailureException.class)
    public void write(Batch batch) throws Exception {
      super.write(batch);
    }
  }

  @BeforeEach
  void createTable() {
    jdbc.execute("create table written (id varchar primary key)");
  }

  @AfterEach
  void dropDatabase() {
    context.close();
    database.shutdown();
  }

  void insert(String id) {
    jdbc.update("merge into written values (nullif(?, 'bad'))", id);
  }

  void writeRowByRow(Batch batch) {
    Map<String, Exception> failed = new HashMap<>();
    for (String id : batch.ids()) {
      try {
        transaction.executeWithoutResult(status -> insert(id));
      } catch (DataIntegrityViolationException e) {
        failed.put(id, e);
      }
    }
    throw new PartialFailureException(failed);
  }

  void writeAndFail() {
    insertGoodRows();
    throw partial();
  }

  void insertGoodRows() {
    jdbc.update("insert into written values ('a'), ('b')");
  }

  static PartialFailureException partial() {
    return new PartialFailureException(List.of("bad"), new SQLException("refused"));
  }

  /** Returns once the first attempt is settled. No retry comes within the test. */
  DelayQueue run(Plain handler, BatchHandler work) {
    handler.work =
        batch -> {
          calls.add(batch.ids());
          work.handle(batch);
        };
    open(realTime()).addBatch(IDS);
    context.register(Transactions.class);
    context.registerBean(PlatformTransactionManager.class, () -> managerBean);
    context.registerBean(Plain.class, () -> handler);
    DelayQueue queue = startFleet(FLEET + "retry.fixed-backoff=1h");
    await().until(() -> !calls.isEmpty() && queue.sizeInFlight() == 0);
    return queue;
  }

  void assertNothingIsAcked(DelayQueue queue) {
    assertThat(rows()).isEmpty();
    assertThat(queue.latest(IDS)).containsOnlyKeys(IDS);
  }

  void assertOnlyTheBadIdIsLeft(DelayQueue queue) {
    assertThat(rows()).containsExactly("a", "b");
    assertThat(queue.latest(IDS)).containsOnlyKeys("bad");
  }

  List<String> rows() {
    return jdbc.queryForList("select id from written order by id", String.class);
  }
}
