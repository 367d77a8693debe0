package it.orders;

import io.github.delayqueue.DelayQueue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import it.support.Expect;
import java.net.URI;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** Has a database, and a second Redis client that the queue must not use. */
@SpringBootApplication
@EnableTransactionManagement
public class OrdersApplication {
  public static void main(String[] args) throws Exception {
    try (ConfigurableApplicationContext context =
        SpringApplication.run(OrdersApplication.class, args)) {
      JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
      jdbc.execute("create table written (id varchar primary key)");
      DelayQueue queue = context.getBean(DelayQueue.class);
      List<String> ids = List.of("a", "b", "bad");
      queue.addBatch(ids);
      Expect.eventually("two acks", () -> queue.latest(ids).size() == 1);
      Expect.equal(
          List.of("a", "b"),
          jdbc.queryForList("select id from written order by id", String.class),
          "the rows");
    }
  }

  @Bean
  DataSource database() {
    return new DriverManagerDataSource("jdbc:h2:mem:orders;DB_CLOSE_DELAY=-1");
  }

  @Bean
  JdbcTemplate jdbc(DataSource database) {
    return new JdbcTemplate(database);
  }

  @Bean
  JdbcTransactionManager transactions(DataSource database) {
    return new JdbcTransactionManager(database);
  }

  @Bean
  MeterRegistry meters() {
    return new SimpleMeterRegistry();
  }

  @Bean(defaultCandidate = false)
  UnifiedJedis cache(@Value("${cache.url}") URI url) {
    HostAndPort address = new HostAndPort(url.getHost(), url.getPort());
    // Jedis 6 and 8 share no public constructor.
    return new UnifiedJedis(new PooledConnectionProvider(address), (RedisProtocol) null) {};
  }
}
