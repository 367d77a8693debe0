package it.orders;

import io.github.delayqueue.Batch;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.spring.QueueWorker;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** A handler whose bad id rolls the good rows back. */
@Service
class Orders {
  private final JdbcTemplate jdbc;

  Orders(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  @QueueWorker("timeouts")
  @Transactional
  public void write(Batch batch) {
    batch.ids().forEach(id -> jdbc.update("insert into written values (?)", id));
    if (batch.ids().contains("bad")) {
      throw new PartialFailureException(List.of("bad"), new IllegalArgumentException("refused"));
    }
  }
}
